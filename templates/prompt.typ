<# The prompt and options of `item`, where nothing is to be filled in. #>
#part(<< item.label >>, sticky: true, breakable: << item.prompt is long or item.options | length > 8 >>)[#small("[" + << item.points | worth >> + "]") #<< md(item.prompt) >>
<% for option in item.options %>

#strong(<< option.letter >>)#h(0.7em)#<< md(option.text) >>
<% endfor %>
]
