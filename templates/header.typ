<# The running head of a page that is not scanned. #>
#set page(header: running(100%), header-ascent: 14pt)
#running-words(
  [#<< heading.course >>#h(1fr)#strong(<< banner >>)],
  [#<< heading.title >><% if holder %>#h(1em)#<< holder >><% endif %>],
)
