<# The places on a paper that a student writes in. #>
// begin shared
#let zoom = << zoom >>
#let unit = zoom * 1pt

#let blank(name, kind, width) = block(above: 8pt, [#box(width: 38 * unit, name)#box(
  width: width, height: 22 * unit, stroke: (bottom: 0.5pt), region(width, 22 * unit, kind: kind),
)])
#let id-grid(columns) = {
  let unit = calc.min(unit, text-width / (7 + 13 * columns))
  set text(size: 6.5 * unit)
  block(below: 4pt, text(size: 8 * unit)[Fill in your ID's digits, from the left])
  grid(
    columns: (7 * unit,) + (13 * unit,) * columns, rows: (15 * unit,) + (12 * unit,) * 10,
    align: center + horizon,
    [], ..(rect(width: 13 * unit, height: 13 * unit, stroke: rule),) * columns,
    ..range(10).map(digit => (str(digit), ..range(columns).map(
      column => bubble(9.5 * unit, kind: "digit", column: column, digit: digit),
    ))).flatten(),
  )
}

// A prompt stays on one page with its box, unless it is taller than a page.
#let whole-part(label, room, tall, body) = part(label, body(room), breakable: tall)

// A box's size goes by the kind of answer alone, and so tells nothing of the key.
#let box-sizes = (
  number: (112, 34), interval: (190, 34), "set": (210, 34), distribution: (210, 34), matrix: (210, 58),
)
// What is due stands beside the box or, where that leaves it too little, above.
#let short-answer(label, kind, free, due) = {
  let (width, height) = box-sizes.at(kind, default: (270, 34)).map(n => n * unit)
  let beside = free - width >= 85 * unit
  let width = if beside or kind == "number" { calc.min(width, free) } else { free }
  let frame = block(width: width, height: height, stroke: 0.6pt, spacing: 5 * unit, breakable: false, {
    region(width, height, kind: "answer", label: label)
    place(top + left, dx: 3pt, dy: 3pt, text(size: 7 * unit, fill: soft, label))
  })
  set par(leading: 0.45em)
  if beside {
    grid(columns: (1fr, width), column-gutter: 7pt, align: right + horizon, small(due), frame)
  } else {
    small(due)
    frame
  }
}

#let side-by-side(room, ..parts) = {
  let (gutter, parts) = (18pt, parts.pos())
  let free = (text-width - gutter) / 2 - indent
  // A grid would set each cell twice, first to measure it.
  let half = block.with(width: free + indent)
  let beside = stack.with(dir: ltr, spacing: gutter)
  stack(
    spacing: room + 8pt,
    beside(..parts.map(((label, prompt, ..)) => half(part(label, prompt)))),
    beside(..parts.map(((label, _, kind, due)) => align(
      bottom, half(inset: (left: indent), short-answer(label, kind, free, due)),
    ))),
  )
}

// A table to fill in is its own answer box. A blank is an array that holds its name.
#let answer-table(label, columns, ..cells) = context {
  let width = calc.min(text-width - indent, columns * 105 * unit)
  let body = table(
    columns: (1fr,) * columns, align: center + horizon, stroke: rule, inset: 5 * unit,
    ..cells.pos().map(cell => if type(cell) != array { cell } else {
      table.cell(stroke: 0.9pt, inset: 3pt, align: top + left, block(height: 22 * unit, text(size: 7.5 * unit, strong(cell.first()))))
    }),
  )
  let height = measure(body, width: width).height
  block(width: width, height: height, stroke: 0.6pt, above: 6 * unit, breakable: false, {
    region(width, height, kind: "answer", label: label)
    body
  })
}
// end shared
