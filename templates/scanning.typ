<# The corner marks, the QR code and the record of positions that `read_layout` reads. #>
// begin shared
#let (mark-size, mark-inset, qr-size) = (10pt, 28pt, 50pt)
#let (far-x, far-y) = sheet-size.map(length => length - mark-inset - mark-size)
#let marks = ((mark-inset, mark-inset), (far-x, mark-inset), (far-x, far-y), (mark-inset, far-y))
#let qr-place = (sheet-size.at(0) - side - qr-size, mark-inset)
#let scan-marks = {
  for (x, y) in marks { place(top + left, dx: x, dy: y, rect(width: mark-size, height: mark-size, fill: black)) }
  context place(top + left, dx: qr-place.at(0), dy: qr-place.at(1), {
    let code = query(<stamps>).first().value.codes.at(here().page() - 1, default: none)
    if code != none { image(bytes(code), format: "svg", width: qr-size) }
  })
  context {
    let copy = query(<stamps>).first().value.copy
    if copy > 0 { place(top + right, dx: -side - qr-size - 12pt, dy: mark-inset, small[Copy #copy]) }
  }
}
#let record-places(code) = context {
  let square(corner, size) = (..corner, size, size).map(length => length / 1pt)
  set document(keywords: json.encode(pretty: false, (
    code: code, edition: query(<stamps>).first().value.edition,
    width: sheet-size.at(0) / 1pt, height: sheet-size.at(1) / 1pt,
    pages: counter(page).final().first(),
    marks: marks.map(corner => square(corner, mark-size)), qr: square(qr-place, qr-size),
    regions: query(<region>).map(found => {
      let (page, x, y) = found.location().position()
      (..found.value, page: page, x: calc.round(x / 1pt, digits: 2), y: calc.round(y / 1pt, digits: 2))
    }),
  )))
}
// end shared
#set page(background: scan-marks)
#record-places(<< paper.code >>)
