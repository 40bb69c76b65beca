<# The measures and building blocks that every PDF shares.
   Typst reads what is marked "shared" once for a class. It may hold only `let`, may use only
   what is itself shared, and must not differ between papers. #>
// begin shared
#let sheet-size = << (612.0, 792.0) if look.paper == "letter" else (595.28, 841.89) >>.map(n => n * 1pt)
// Large print multiplies the size of text, and `unit` with it.
#let unit = << zoom | default(1) >> * 1pt
#let side = 54pt
#let text-width = sheet-size.at(0) - 2 * side
#let indent = 24 * unit
#let writing-line = 19 * unit
#let soft = if unit > 1pt { black } else { luma(60) }
#let rule = 0.4pt + luma(110)
#let accent-color = rgb("#1f4e79")

#let inline-math(alt, formula) = math.equation(alt: alt, formula.body)
#let display-math(alt, formula) = math.equation(alt: alt, block: true, formula.body)
#let wide-math(alt, formula) = layout(room => {
  let whole = display-math(alt, formula)
  set text(size: 1em * calc.min(1, room.width / measure(whole).width))
  block(width: 100%, whole)
})

#let data-table(sides, head, ..cells) = align(center, table(
  columns: sides.len(), align: sides, stroke: none, inset: (x: 0.65em, y: 0.4em),
  table.hline(stroke: 0.8pt), table.header(..head), table.hline(stroke: 0.4pt),
  ..cells, table.hline(stroke: 0.8pt),
))

#let plot(width, height, shapes, labels, caption, alt) = block(breakable: false, width: 100%, {
  set align(center)
  let unit = calc.min(unit, (text-width - indent) / width)
  block(width: width * unit, height: height * unit, below: 5pt, {
    set text(size: 8.5 * unit)
    place(top + left, image(bytes(shapes), format: "svg", width: width * unit, alt: alt))
    for (x, y, anchor, upward, body) in labels {
      let dx = (x - if anchor == "end" { width } else if anchor == "middle" { width / 2 } else { 0 })
      let edge = (start: left, middle: center, end: right).at(anchor)
      place(horizon + edge, dx: dx * unit, dy: (y - height / 2) * unit,
        if upward { rotate(-90deg, body) } else { body })
    }
  })
  text(size: 0.857em, caption)
})

// An author's image, at 96 pixels to the inch unless that is too wide or too tall.
#let picture(path, alt, alone) = context {
  let natural = measure(image(path))
  let scale = calc.min(0.75 * unit / 1pt, (text-width - indent - 54pt) / natural.width, 220 * unit / natural.height)
  let fitted = box(image(path, alt: alt, width: natural.width * scale))
  if alone { align(center, fitted) } else { fitted }
}

#let small(body) = text(size: 9 * unit, fill: soft, body)

// Two lines at the top of each page, the second with "page i of n" at its end. Their words come
// from `running-words`: put in a `set` rule, they would keep papers from sharing any layout.
#let running-words(upper, lower) = [#metadata((upper, lower))<running>]
#let running(width) = context block(width: width, stroke: (bottom: rule), inset: (bottom: 5pt), {
  let (upper, lower) = query(<running>).first().value
  text(size: calc.min(9 * unit, 14pt))[#upper\ #lower#h(1fr)Page #here().page() of #counter(page).final().first()]
})

#let masthead(name, details) = {
  title(name)
  block(above: 9 * unit, details.filter(detail => detail != "").join([ #h(3pt)·#h(3pt) ]))
}

#let exercise(number, name, note) = heading[#number.#h(0.6em)#name#h(1fr)#text(size: 9.5 * unit, weight: "regular", note)]

// A label in the margin, level with the first line.
#let part(label, body, ..options) = block(inset: (left: indent), width: 100%, above: 1.15em, ..options,
  [#h(-indent)#box(width: indent, strong(label))#body])

// Typst can reuse an unbreakable block from another paper wherever on the page it falls.
#let indented = block.with(inset: (left: indent), width: 100%, breakable: false)
// Names and remarks in turn. Even with none it is one block, so that those after it can be reused.
#let asides(..rows) = indented(inset: (left: indent + 42pt), above: if rows.pos() == () { 0pt } else { 0.85em }, {
  set text(size: 9.5pt)
  rows.pos().chunks(2).map(((name, body)) => [#h(-42pt)#box(width: 42pt, text(fill: accent-color, name))#body]).join(parbreak())
})

#let named(name, body) = [#text(fill: accent-color, weight: "bold", name)#h(0.5em)#body]
#let shaded(body) = block(width: 100%, fill: luma(240), inset: 6pt, body)

// Records a place to write in, for reading scans.
#let region(width, height, ..about) = place(top + left,
  [#metadata((..about.named(), w: width / 1pt, h: height / 1pt))<region>])

#let answer-box(label, height) = block(width: text-width - indent, height: height, stroke: 0.6pt, above: 5pt, breakable: false, {
  region(text-width - indent, height, kind: "answer", label: label)
  place(top + left, dx: 3pt, dy: 3pt, text(size: 7 * unit, fill: soft, label))
})

#let bubble(size, ..about) = box(width: size, height: size, radius: size / 2, stroke: 0.6pt, region(size, size, ..about))

// Options stand in as many columns as they fit, in even rows.
#let options(label, choices) = context {
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  let (lead, gap) = (29 * unit, 16 * unit)
  let widest = calc.max(..choices.map(((_, body)) => measure(body).width)) + lead
  let most = calc.max(1, calc.floor((text-width - indent + gap) / (widest + gap + 1pt)))
  let columns = calc.ceil(choices.len() / calc.ceil(choices.len() / most))
  let width = calc.min((text-width - indent + gap) / columns, calc.max(widest + gap + 1pt, 90 * unit))
  grid(
    columns: (width,) * (columns - 1) + (width - gap,), row-gutter: 6 * unit, align: horizon,
    ..choices.map(((letter, body)) => block(inset: (left: lead), {
      h(-lead)
      box(width: 16 * unit, baseline: 2 * unit, bubble(11 * unit, kind: "option", label: label, option: letter))
      box(width: 13 * unit, strong(letter))
      body
    })),
  )
}
// end shared

#set document(title: << heading.title >>, date: none)
#set text(font: << fonts >>, size: 10.5pt, lang: "en", hyphenate: false)
#set par(leading: 0.62em, spacing: 0.85em)
#set page(width: sheet-size.at(0), height: sheet-size.at(1), margin: (x: side, top: 68pt, bottom: 56pt))
#set list(indent: 0.6em)
#set enum(indent: 0.6em)
#show heading: set text(size: 11.5 * unit)
#show heading: set block(above: 1.7em, below: 0.75em)
#show title: set text(size: 17 * unit)
#show math.equation: set text(weight: 400)
