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

#pad(left: indent)[
<% include "solution.typ" %>

#set text(size: 9.5pt)
<% if item.rubric %>
#block(sticky: true, named("Rubric", none))
#list(<% for step in item.rubric %>[#<< md(step.text) >> (#<< (step.share * item.points) | worth >>)],<% endfor %>)
<% endif %>
<% if item.mistakes %>
#block(sticky: true, named("Common mistakes", none))
#list(<% for mistake in item.mistakes %>[<% if mistake.key is defined %>#raw(<< mistake.key | string >>): <% endif %>#<< md(mistake.feedback) >>],<% endfor %>)
<% endif %>
]
<% endfor %>
<% endfor %>
