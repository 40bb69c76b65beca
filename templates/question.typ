<# The statement of `variant`. #>
#block(sticky: << not variant.tables and "![" not in variant.question >>, width: 100%, breakable: << variant.question is long >>, << md(variant.question) >>)
<% if variant.figure %>
#<< plot(variant.figure) >>
<% endif %>
