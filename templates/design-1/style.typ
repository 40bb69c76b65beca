<# The measures and building blocks that every PDF shares. #>
#let sheet-size = << (612.0, 792.0) if look.paper == "letter" else (595.28, 841.89) >>.map(n => n * 1pt)
#let side = 62pt
#let text-width = sheet-size.at(0) - 2 * side
#let indent = 27pt
#let writing-line = 19pt
#let soft = luma(70)
#let rule = 0.4pt + luma(110)
#let accent-color = rgb("#1f4e79")

#set document(title: << heading.title >>, date: none)
#set text(font: << fonts >>, size: 10.5pt, lang: "en", hyphenate: false)
#set par(leading: 0.62em, spacing: 0.85em)
#set page(width: sheet-size.at(0), height: sheet-size.at(1), margin: (x: side, top: 68pt, bottom: 56pt))
#set list(indent: 0.6em)
#set enum(indent: 0.6em)
#show heading: set text(size: 11.5pt)
#show heading: set block(above: 1.7em, below: 0.75em)
#show title: set text(size: 18pt)
#show math.equation: set text(weight: 400)

#let inline-math(alt, formula) = math.equation(alt: alt, formula.body)
#let display-math(alt, formula) = math.equation(alt: alt, block: true, formula.body)
#let wide-math(alt, formula) = layout(room => {
  let whole = display-math(alt, formula)
  set text(size: 1em * calc.min(1, room.width / measure(whole).width))
  block(width: 100%, whole)
})

#let data-table(sides, head, ..cells) = align(center, table(
  columns: sides.len(), align: sides, stroke: none, inset: (x: 7pt, y: 4.5pt),
  table.hline(stroke: 0.8pt), table.header(..head), table.hline(stroke: 0.4pt),
  ..cells, table.hline(stroke: 0.8pt),
))

#let plot(width, height, shapes, labels, caption, alt) = block(breakable: false, width: 100%, {
  set align(center)
  block(width: width * 1pt, height: height * 1pt, below: 5pt, {
    set text(size: 8.5pt)
    place(top + left, image(bytes(shapes), format: "svg", width: width * 1pt, alt: alt))
    for (x, y, anchor, upward, body) in labels {
      let dx = (x - if anchor == "end" { width } else if anchor == "middle" { width / 2 } else { 0 })
      let edge = (start: left, middle: center, end: right).at(anchor)
      place(horizon + edge, dx: dx * 1pt, dy: (y - height / 2) * 1pt,
        if upward { rotate(-90deg, body) } else { body })
    }
  })
  text(size: 9pt, caption)
})

#let small(body) = text(size: 9pt, fill: soft, body)

// Two lines at the top of each page, the second with "page i of n" at its end. Their words come
// from `running-words`: put in a `set` rule, they would keep papers from sharing any layout.
#let running-words(upper, lower) = [#metadata((upper, lower))<running>]
#let running(width) = context block(width: width, stroke: (bottom: rule), inset: (bottom: 5pt), {
  let (upper, lower) = query(<running>).first().value
  text(size: 9pt)[#upper\ #lower#h(1fr)Page #here().page() of #counter(page).final().first()]
})

#let masthead(name, details) = {
  title(name)
  block(above: 9pt, details.filter(detail => detail != "").join([ #h(3pt)·#h(3pt) ]))
}

#let exercise(number, name, note) = heading[#number.#h(0.6em)#name#h(1fr)#text(size: 9.5pt, weight: "regular", note)]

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
  place(top + left, dx: 3pt, dy: 3pt, text(size: 7pt, fill: soft, "Answer " + label))
})

#let bubble(size, ..about) = box(width: size, height: size, radius: size / 2, stroke: 0.6pt, region(size, size, ..about))

#let options(label, choices) = grid(
  columns: (11pt, auto, 1fr), column-gutter: 6pt, row-gutter: 7pt, align: horizon,
  ..choices.map(((letter, body)) => (
    bubble(11pt, kind: "option", label: label, option: letter), strong(letter), body,
  )).flatten(),
)
