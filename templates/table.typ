<# The keys of many papers, for marking by pen. #>
<% include "style.typ" %>

#set page(margin: (x: 40pt, top: 60pt, bottom: 40pt), header-ascent: 10pt, header: block(
  width: 100%, stroke: (bottom: rule), inset: (bottom: 5pt),
  text(size: 9pt)[#<< heading.course >>#h(1em)#<< heading.title >>#h(1fr)#strong(<< "Keys: " ~ rows[0].code ~ " to " ~ rows[-1].code >>)],
))
#set text(size: 9.5pt)
#table(
  columns: (118pt, 1fr), stroke: (x: none, y: rule), inset: (x: 3pt, y: 5pt),
  table.header(strong("Paper"), strong("Answers")),
<% for row in rows %>
  table.cell(breakable: false)[#strong(<< row.code >>)\ #small(<< row.holder >>)],
  table.cell(breakable: false, {
    set par(leading: 0.5em)
    show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
    (<% for label, key in row.answers %>box[#strong(<< label >>) #<< key >>],<% endfor %>).join(h(1.3em, weak: true))
  }),
<% endfor %>
)
