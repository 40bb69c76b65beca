<# Practice exercises, with their solutions at the back. #>
<% include "style.typ" %>

<% set banner = "Practice" %>
<% set holder = "" %>
<% include "header.typ" %>

#masthead(<< heading.title >>, (<< heading.course >>, << heading.date >>))
#<< md(heading.instructions) >>
#let division(name) = block(sticky: true, above: 2em, text(size: 13pt, fill: accent-color, strong(name)))

<% for paper in papers %>
<% if papers | length > 1 %>
#division(<< "Set " ~ loop.index >>)
<% endif %>
<% for variant in paper.variants %>
#exercise(<< variant.number >>, << md(variant.title) >>, << variant.points | worth >>)
<% include "question.typ" %>

<% for item in variant.items %>
<% include "prompt.typ" %>

#indented(small(<< md(item.on_paper) >>))
<% endfor %>
<% endfor %>
<% endfor %>

#pagebreak()
#text(size: 18pt, strong("Solutions"))
<% for paper in papers %>
<% if papers | length > 1 %>
#division(<< "Set " ~ loop.index >>)
<% endif %>
<% for variant in paper.variants %>
#exercise(<< variant.number >>, << md(variant.title) >>, none)
<% for item in variant.items %>
<% include "prompt.typ" %>

<% include "solution.typ" %>

#asides(<% for step in item.rubric %>"Step", << md(step.text) >>, <% endfor %>)
<% endfor %>
<% endfor %>
<% endfor %>
