<# The statement of `variant`. #>
#block(sticky: true, width: 100%, breakable: << variant.question is long >>, << md(variant.question) >>)
<% if variant.figure %>
#<< plot(variant.figure) >>
<% endif %>
