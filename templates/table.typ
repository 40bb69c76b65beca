<# The keys of many papers, for marking by pen. #>
<% include "style.typ" %>

// A Typst table would set each cell twice, first to measure it.
#let row(paper, answers) = {
  let cell = block.with(inset: (x: 3pt, y: 5pt))
  block(width: 100%, spacing: 0pt, stroke: (bottom: rule), breakable: false,
    stack(dir: ltr, cell(width: 118pt, paper), cell(width: 100% - 118pt, answers)))
}
#set text(size: 9.5pt)
#set page(margin: (x: 40pt, top: 76.5pt, bottom: 40pt), header-ascent: 0pt, header: {
  block(
    width: 100%, stroke: (bottom: rule), inset: (bottom: 5pt), below: 10pt,
    text(size: 9pt)[#<< heading.course >>#h(1em)#<< heading.title >>#h(1fr)#strong(<< "Keys: " ~ rows[0].code ~ " to " ~ rows[-1].code >>)],
  )
  block(spacing: 0pt, stroke: (top: rule), row(strong("Paper"), strong("Answers")))
})
#show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
<% for row in rows %>
#row([#strong(<< row.code >>)\ #small(<< row.holder >>)], {
  set par(leading: 0.5em)
  (<% for label, key in row.answers %>box[#strong(<< label >>) #<< key >>],<% endfor %>).join(h(1.3em, weak: true))
})
<% endfor %>
