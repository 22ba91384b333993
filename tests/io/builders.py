"""Sample data and file builders for the tests of liftlab.io."""

import io

import openpyxl

import liftlab as ll
from liftlab.io.customers import parse_customer_file

CLEAN_CSV = (
    "customer_id,town,spent,score,bought\n"
    "00037,Zürich,488.16,0.33,no\n"
    "00074,Århus,1251.46,0.07,yes\n"
    "00111,Évora,-20.5,0.35,no\n"
)
GERMAN_CSV = CLEAN_CSV.replace(",", ";").replace(".", ",")
EXPECTED_COLUMNS = {
    "customer_id": ["00037", "00074", "00111"],
    "town": ["Zürich", "Århus", "Évora"],
    "spent": [488.16, 1251.46, -20.5],
    "score": [0.33, 0.07, 0.35],
    "bought": ["no", "yes", "no"],
}


def parse_csv(text, **options):
    """Return the CustomerFile for `text`, in which " / " separates lines."""
    return parse_customer_file("customers.csv", text.replace(" / ", "\n").encode(), **options)


def build_workbook(rows, **number_formats):
    """Return a workbook of `rows`, with a number format for each named column letter."""
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for column_letter, number_format in number_formats.items():
        for cell in workbook.active[column_letter][1:]:
            cell.number_format = number_format
    return workbook


def serialize_workbook(workbook):
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def export_excel_rows(table, directory):
    """Save `table` as list.xlsx in `directory`, and return the stored rows below the header."""
    path = ll.save_list(table, directory / "list.xlsx")
    return list(openpyxl.load_workbook(path).active.values)[1:]
