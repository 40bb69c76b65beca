<# A worked key, for the instructor. #>
<% include "style.typ" %>

<% set banner = "Key to paper " ~ paper.code %>
<% include "header.typ" %>

#masthead(<< heading.title ~ ": worked key" >>, (
  << holder >>, << heading.date >>, << paper.points | worth >>,
))
<% for variant in paper.variants %>
#exercise(<< variant.number >>, << md(variant.title) >>, << variant.points | worth >>)
<% include "question.typ" %>

<% for item in variant.items %>
<% include "prompt.typ" %>

<% include "solution.typ" %>

#asides(
<% for step in item.rubric %>
  "Rubric", [#<< md(step.text) >> (#<< (step.share * item.points) | worth >>)],
<% endfor %>
<% for mistake in item.mistakes %>
  "Mistake", [#<< md(mistake.shown) >>:#h(0.6em)#<< md(mistake.feedback) >><% if mistake.get("credit") %> (#<< (mistake.credit * item.points) | worth >>)<% endif %>],
<% endfor %>
)
<% endfor %>
<% endfor %>
