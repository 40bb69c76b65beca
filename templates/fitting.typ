<# Sets a paper in pieces, and records their sizes, from which quizgen makes the `plan` of its pages. #>
// begin shared
#let margins = (top: 92pt + 24pt * calc.min(1, 2 * (zoom - 1)), bottom: 52pt)
#let edge(..facts) = place([#metadata(facts.named())<edge>])
#let record-sizes = context {
  set document(description: json.encode(pretty: false, (
    top: margins.top / 1pt, bottom: (sheet-size.at(1) - margins.bottom) / 1pt,
    edges: query(<edge>).map(found => {
      let (page, y) = found.location().position()
      (..found.value, page: page, y: calc.round(y / 1pt, digits: 4))
    }),
  )))
}
// end shared

// A piece is an exercise's statement or a row of parts. With no plan, each has a page to itself.
#let planned(index) = plan.at(index, default: (room: 0, tall: true, turn: true))
#let piece(index, wanted: 0pt, elastic: false, opens: false, body) = {
  let (room, tall, turn) = planned(index)
  let gap = if opens { 17 * unit } else { 12 * unit }
  if turn { colbreak() }
  block(width: 100%, above: gap, below: 0pt, breakable: tall, sticky: opens and not tall, {
    show pagebreak: colbreak()
    edge(gap: gap / 1pt, room: room, wanted: wanted / 1pt, elastic: elastic, opens: opens)
    body
    edge()
  })
}
