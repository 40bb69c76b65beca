<# The key and the worked solution of `item`. #>
<% if item.key_shown and not item.rubric %>
#indented(shaded(named("Answer", << md(item.key_shown, large=true) >>)), sticky: << item.solution != "" >>)
<% endif %>
<% if item.solution %>
#indented(<< md(item.solution) >>, breakable: << item.solution is long >>)
<% endif %>
<% if item.figure %>
#<< plot(item.figure) >>
<% endif %>
