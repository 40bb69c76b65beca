<# Follows feedback.typ: a page for each scan, with its marks in the margin. `with_scans` adds the pictures. #>
#let (width, height) = sheet-size
#let (from-left, from-top, wide, high) = << frame >>
#let note(tone, label, score, outcome, comment) = block(
  width: (0.955 - from-left - wide) * width, inset: (left: 5pt, y: 2pt),
  stroke: (left: 2pt + rgb(tones.at(tone))), {
    set text(size: 8.5pt)
    text(fill: rgb(tones.at(tone)))[#strong[#label#h(1fr)#score]\ #outcome]
    if comment != "" { linebreak(); typed(comment) }
  },
)
// Each note stands level with its answer, unless the one above is in the way.
#let notes(..placed) = context {
  let free = from-top * height
  for (share, body) in placed.pos() {
    let y = calc.max(free, (from-top + share * high) * height)
    place(top + left, dx: (from-left + wide + 0.01) * width, dy: y, body)
    free = y + measure(body).height + 4pt
  }
}
<% for scan in scans %>
#page(foreground: notes(
<% for variant, parts in exercises %>
<% for item, mark, tone, outcome, score in parts if item.label in scan.places %>
    (<< scan.places[item.label] >>, note(<< tone >>, << item.label >>, << score >>, << outcome >>, << mark.comment | replace("\n", " ") | truncate(140, false, " … (in full above)") >>)),
<% endfor %>
<% endfor %>
))[]
<% endfor %>
