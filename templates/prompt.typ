<# The prompt and options of `item`, where nothing is to be filled in. #>
#part(<< item.label >>, sticky: << sticky | default(true) >>)[#small("[" + << note | default(none) or ((item.points | points) ~ (" point" if item.points == 1 else " points")) >> + "]") #<< md(item.prompt) >>
<% for option in item.options %>

#strong(<< option.letter >>)#h(0.7em)#<< md(option.text) >>
<% endfor %>
]
