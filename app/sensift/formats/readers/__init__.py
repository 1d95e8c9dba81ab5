"""One module per format. `recognises(file)` tests a file, and `read(file)` yields its rows.

A reader keys a row's segments by the file's own labels (`EN-US`, `French`, `column 2`), or by `TEXT_LABEL`
if the file has a single text. `formats.column_detection` maps each label to a language or an `Origin`
field.
"""
