<# The statement of `variant`. #>
#block(sticky: true, width: 100%, << md(variant.question) >>)
<% if variant.figure %>
#<< plot(variant.figure) >>
<% endif %>
