<# A student's paper. #>
<% include "style.typ" %>

#set page(margin: (top: 96pt), header-ascent: 18pt, header: running(text-width - 62pt))
<% include "scanning.typ" %>

#running-words(
  [#<< heading.course >>#h(1fr)Paper #strong(<< paper.code >>)],
  [#<< heading.title >>#h(1em)#<< holder >>],
)

#let blank(name, kind, width) = block(above: 12pt, [#box(width: 38pt, name)#box(
  width: width, height: 22pt, stroke: (bottom: 0.5pt), region(width, 22pt, kind: kind),
)])
#let id-grid(columns) = {
  set text(size: 6.5pt)
  block(below: 4pt, text(size: 8pt)[Fill in your ID's digits, from the left])
  grid(
    columns: (7pt,) + (13pt,) * columns, rows: (15pt,) + (12pt,) * 10, align: center + horizon,
    [], ..(rect(width: 13pt, height: 13pt, stroke: rule),) * columns,
    ..range(10).map(digit => (str(digit), ..range(columns).map(
      column => bubble(9.5pt, kind: "digit", column: column, digit: digit),
    ))).flatten(),
  )
}
// A prompt stays on one page with its box. A large part gives up room to work until it fits.
#let whole-part(label, room, large, body) = if large {
  context {
    let spare = sheet-size.at(1) - 160pt - measure(part(label, body(0pt)), width: text-width).height
    let fits = spare >= calc.min(room, 3 * writing-line)
    part(label, body(if fits { calc.min(room, spare) } else { calc.min(room, 20 * writing-line) }), breakable: not fits)
  }
} else {
  part(label, body(room), breakable: false)
}
#let opening = masthead(<< heading.title >>, (
  << heading.course >>, << heading.date >>, << paper.points | worth >>,
))

<% block front %>
<% if student %>
#opening
#block(above: 12pt)[Name: #strong(<< name >>)#h(2em)ID: #strong(<< student.id >>)<% if student.section %>#h(2em)Section: #strong(<< student.section >>)<% endif %>]
<% else %>
#grid(columns: (1fr, auto), column-gutter: 14pt, {
  opening
  blank("Name:", "name", 220pt)
  blank("ID:", "id", 220pt)
}<% if paper.series == "version" and look.id_digits %>, id-grid(<< look.id_digits >>)<% endif %>)
<% endif %>
<% if heading.instructions %>
#block(above: 12pt, << md(heading.instructions) >>)
<% endif %>
<% endblock %>

<% for variant in paper.variants %>
#exercise(<< variant.number >>, << md(variant.title) >>, << variant.points | worth >>)
<% include "question.typ" %>

<% for item in variant.items %>
<% block part scoped %>
<% set lines = [item.space, 3] | max if item.by_hand else item.space %>
<% set large = lines > 12 or item.prompt is long or item.options | length > 8 %>
#whole-part(<< item.label >>, << lines >> * writing-line, << large >>, room => [#small("[" + << item.points | worth >> + "]") #<< md(item.prompt) >>

<% if item.options %>
#options(<< item.label >>, (<% for option in item.options %>(<< option.letter >>, << md(option.text) >>),<% endfor %>))
#small[#<< md(item.instructions) >> Fill in the <% if item.kind == "choice" %>bubble<% else %>bubbles<% endif %>.]
#block(height: room, spacing: 0pt)
<% elif item.by_hand %>
#small(<< md(item.instructions) >>)
#answer-box(<< item.label >>, room)
<% else %>
#v(room)
#small(<< md(item.instructions) >>)
#answer-box(<< item.label >>, 34pt)
<% endif %>
])
<% endblock %>
<% endfor %>
<% endfor %>
