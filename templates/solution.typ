<# The key and the worked solution of `item`. #>
<% if item.key_shown %>
#shaded(named("Answer", << md(item.key_shown) >>))
<% endif %>
<% if item.solution %>
#<< md(item.solution) >>

<% endif %>
<% if item.figure %>
#<< plot(item.figure) >>
<% endif %>
