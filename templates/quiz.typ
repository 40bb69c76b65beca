<# A student's paper. #>
<% include "style.typ" %>

<% include "answering.typ" %>

<% include "fitting.typ" %>

#set text(size: 1em * zoom)
#set page(margin: (x: side, ..margins), header-ascent: 16pt, header: running(text-width - 62pt))
<% include "scanning.typ" %>

#running-words(
  [#<< heading.course >>#h(1fr)Paper #strong(<< paper.code >>)],
  [#<< heading.title >>#h(1em)#<< holder >>],
)
#let details = (<< heading.date >>, << paper.points | worth >>)
#let opening = masthead(<< heading.title >>, details)

<% block front %>
<% if student %>
#if zoom > 1 { opening } else {
  grid(columns: (1fr, auto), gutter: 2em, align: bottom, title(<< heading.title >>), details.filter(each => each != "").join[ · ])
}
#block(above: 1.2em)[Name: #strong(<< name >>)#h(2em, weak: true)#box[ID: #strong(<< student.id >>)]<% if student.section %>#h(2em, weak: true)#box[Section: #strong(<< student.section >>)]<% endif %>]
<% if heading.instructions %>
#block(above: 1em, << md(heading.instructions) >>)
<% endif %>
<% else %>
#grid(columns: if zoom > 1 { 1fr } else { (1fr, auto) }, gutter: 14pt, {
  opening
  blank("Name:", "name", 200pt * calc.min(zoom, 1.7))
  blank("ID:", "id", 200pt * calc.min(zoom, 1.7))
<% if heading.instructions %>
  block(above: 1.4em, << md(heading.instructions) >>)
<% endif %>
}<% if paper.series == "version" and look.id_digits %>, id-grid(<< look.id_digits >>)<% endif %>)
<% endif %>
<% endblock %>

<# A course's own `part` block is set as it stands, one part below another. #>
<% set index = namespace(next=0) %>
<% if fitted %>
#record-sizes
#block(spacing: 0pt, edge())
<% endif %>
<% for variant in paper.variants %>
<% if fitted %>#piece(<< index.next >>, opens: true)[<% set index.next = index.next + 1 %><% endif %>

#exercise(<< variant.number >>, << md(variant.title) >>, << variant.points | worth >>)
<% include "question.typ" %>

<% if fitted %>]<% endif %>

<% for row in rows(variant) %>
<% if fitted %>
#let (room, tall) = (planned(<< index.next >>).room * 1pt, planned(<< index.next >>).tall)
#piece(<< index.next >>, wanted: << row.lines >> * writing-line, elastic: << row.elastic >>)[
<% set index.next = index.next + 1 %>
<% else %>
#let (room, tall) = (calc.min(<< row.lines >>, 20 / zoom) * writing-line, << row.items[0].prompt is long >>)
<% endif %>
<% if row.items | length == 2 %>
#side-by-side(room, <% for item in row.items %>(<< item.label >>, [#small(<< "[" ~ item.points | worth ~ "]" >>) #<< md(item.prompt) >>], << item.kind >>, << md(item.on_paper) >>), <% endfor %>)
<% else %>
<% set item = row.items[0] %>
<% block part scoped %>
#whole-part(<< item.label >>, room, tall, room => [#small(<< "[" ~ item.points | worth ~ "]" >>) #<< md(item.lead_in) >>
<% if item.options and not row.lines %>
#box(small(<< md(item.on_paper) >>))
<% endif %>

<% if item.options %>
#options(<< item.label >>, (<% for option in item.options %>(<< option.letter >>, << md(option.text, large=true) >>),<% endfor %>))
<% if row.lines %>
#small[#<< md(item.on_paper) >> Work below this line.]
<% endif %>
#block(height: room, spacing: 0pt)
<% elif item.table %>
#small(<< md(item.on_paper) >>)
#answer-table(<< item.label >>, << item.table[0] | length >>, <% for cells in item.table %><% for cell in cells %><% if cell.blank %>(<< cell.text >>,)<% else %><< md(cell.text) >><% endif %>, <% endfor %><% endfor %>)
#block(height: room, spacing: 0pt)
<% elif item.by_hand %>
#answer-box(<< item.label >>, 3 * writing-line + room)
<% else %>
#v(room)
#short-answer(<< item.label >>, << item.kind >>, text-width - indent, << md(item.on_paper) >>)
<% endif %>
])
<% endblock %>
<% endif %>
<% if fitted %>]<% endif %>

<% endfor %>
<% endfor %>
