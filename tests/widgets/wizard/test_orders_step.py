import pandas as pd


def test_orders_are_aggregated_for_training_and_for_prospects(user):
    # Customer n orders on day n of 2024. The last 30 of the 100 order again, for $50, in June.
    customer_ids = [f"{number:04}" for number in range(100)]
    repeat_buyer_ids = customer_ids[70:]
    first_orders = pd.DataFrame(
        {"customer_id": customer_ids, "day": pd.date_range("2024-01-01", periods=100), "paid": 20}
    )
    repeat_orders = pd.DataFrame(
        {"customer_id": repeat_buyer_ids, "day": pd.Timestamp("2024-06-30"), "paid": 50}
    )
    user.open_table("past", pd.concat([first_orders, repeat_orders]), "orders.csv")
    assert "If the rows are orders" in user.page_text

    user.fill_in({"Each row is": "An order", "Customer": "customer_id"})
    user.fill_in({"Date of the order": "day", "Amount": "paid", "Orders up to": "2024-04-30"})
    assert "spent" not in user.controls["Score"].menu.options  # it would leak the outcome

    user.fill_in({"Each buyer's margin": "spent", "Of which you keep": "40"})
    user.fill_in({"Score": "recency", "Score: order": "Low"})
    user.open_path("prospects", "orders.csv")
    user.fill_in({"Cost of a mailing": "1", "Show": "Profit"})
    assert "mails 30 customers and should earn" in user.page_text
    assert "The test shows $570" in user.page_text
    assert sorted(user.save_and_verify().mailing_list["customer_id"]) == repeat_buyer_ids


def test_a_date_column_with_no_valid_date_is_an_input_error(user):
    orders = pd.DataFrame({"customer_id": ["a1", "a2"], "day": "unknown", "paid": [1.5, 2]})
    user.open_table("past", orders, "orders.csv")
    user.fill_in({"Correct a column": "day", "It holds": "A date"})
    user.fill_in({"Each row is": "An order", "Customer": "customer_id"})
    user.fill_in({"Date of the order": "day", "Amount": "paid"})
    assert "“day” contains no valid date" in user.status.text


def build_order_lines():
    """Two lines an order. The last 30 of 100 customers move, and order again in June."""
    days = [*pd.date_range("2024-01-01", periods=100), *[pd.Timestamp("2024-06-30")] * 30]
    numbers = [*range(100), *range(70, 100)]
    orders = pd.DataFrame({"order": range(1001, 1131), "day": days, "paid": 20.5})
    orders["email"] = [f"c{number}@x.test" for number in numbers]
    orders["name"] = [f"Name {number}" for number in numbers]
    orders["zip"] = [f"0{2100 + number}" for number in numbers]
    orders["address"] = "Old St"
    orders.loc[100:, "address"] = "New St"
    orders.loc[100:, "email"] = orders["email"].str.upper()
    guest_order = orders.head(1).assign(order=2000, email="NULL", day=pd.Timestamp("2099-01-01"))
    orders = pd.concat([orders, guest_order])
    return pd.concat([orders.assign(product="Tea"), orders.assign(product="Jam")])


def choose_order_columns(user):
    user.open_table("past", build_order_lines(), "orders.csv")
    user.fill_in({"Each row is": "An order", "Customer": "email", "Date of the order": "day"})
    user.fill_in({"Amount": "paid", "Order number, if any": "order", "Orders up to": "2024-04-30"})


def test_order_lines_become_a_list_with_the_latest_contact_details(user):
    choose_order_columns(user)
    assert "The customer is missing in 2 rows" in user.page_text
    user.fill_in({"Guests' orders": "Leave", "The amount is": "The order's total"})
    assert not {"name", "zip", "address"} & set(user.controls["Score"].menu.options)

    user.fill_in({"Each buyer's margin": "spent", "Score": "recency", "Score: order": "Low"})
    user.open_path("prospects", "orders.csv")
    user.fill_in({"Cost of a mailing": "1", "Show": "Profit"})
    output = user.save_and_verify()
    assert output.report_html.count("Orders in orders.csv with no customer id are left out.") == 1
    mailing_list = output.mailing_list.set_index("email")
    assert len(mailing_list) == 30
    assert list(mailing_list) == ["recency", "frequency", "monetary", "name", "zip", "address"]
    assert mailing_list.loc["c70@x.test"].tolist()[3:] == ["Name 70", "02170", "New St"]
    assert set(mailing_list["monetary"].astype(float)) == {41}


def test_orders_that_stop_early_need_confirmation(user):
    choose_order_columns(user)
    user.fill_in({"Who bought up to": "2024-12-31", "Guests' orders": "Leave"})
    user.fill_in({"The amount is": "Each line"})
    assert "The orders stop on 2024-06-30" in user.page_text
    assert "Score" not in user.controls
    user.fill_in({"The last orders": "None are missing"})
    assert "Score" in user.controls


def test_quantity_is_multiplied_and_a_guest_id_is_left_out(user):
    orders = build_order_lines().assign(units=3)
    orders.loc[orders["order"] <= 1040, "email"] = "guest"
    user.open_table("past", orders[orders["order"] < 2000], "orders.csv")
    user.fill_in({"Each row is": "An order", "Customer": "email", "Date of the order": "day"})
    user.fill_in({"Amount": "paid", "Times a quantity": "units"})
    user.fill_in({"Those rows are": "Separate orders"})
    user.fill_in({"Orders up to": "2024-04-30", "That id is": "Guests"})
    user.fill_in({"Each buyer's margin": "spent", "Score": "recency", "Score: order": "Low"})
    user.open_path("prospects", "orders.csv")
    user.fill_in({"Cost of a mailing": "1", "Show": "Profit"})
    assert "money of 60 customers" in user.page_text
    output = user.save_and_verify()
    assert set(output.mailing_list["monetary"].astype(float)) == {4 * 3 * 20.5}
    assert "with the guest id 'guest' are left out" in output.report_html

    assert set(user.save_and_verify().mailing_list["monetary"].astype(float)) == {4 * 3 * 20.5}


def test_order_lines_with_no_order_column_need_confirmation(user):
    user.open_table("past", build_order_lines(), "orders.csv")
    user.fill_in({"Each row is": "An order", "Customer": "email", "Date of the order": "day"})
    user.fill_in({"Amount": "paid"})
    assert "repeat in 131 rows" in user.page_text
    assert "Orders up to" not in user.controls

    user.fill_in({"Order number, if any": "order", "Orders up to": "2024-04-30"})
    assert "Those rows are" not in user.controls
    user.fill_in({"Guests' orders": "Leave", "The amount is": "The order's total"})
    assert "100 customers, from 100 orders worth 2,050.00" in user.page_text


def test_prospects_follow_a_revised_amount_column(user):
    orders = build_order_lines().assign(net=10)
    user.open_table("past", orders, "orders.csv")
    user.fill_in({"Each row is": "An order", "Customer": "email", "Date of the order": "day"})
    user.fill_in({"Amount": "paid", "Order number, if any": "order", "Orders up to": "2024-04-30"})
    user.fill_in({"Guests' orders": "Leave", "The amount is": "The order's total"})
    user.fill_in({"Each buyer's margin": "spent", "Score": "recency", "Score: order": "Low"})
    user.open_path("prospects", "orders.csv")
    user.fill_in({"Cost of a mailing": "1", "Show": "Profit"})
    training_amount_menu = next(
        child for child in user.wizard.children if getattr(child, "description", "") == "Amount"
    )
    training_amount_menu.value = "net"  # the answer about guests still applies
    user.fill_in({"The amount is": "The order's total"})
    assert set(user.save_and_verify().mailing_list["monetary"].astype(float)) == {20}


def test_contact_details_are_detected_by_normalized_customer_id(user):
    # Each customer orders twice, with a different letter case and a different product.
    first_orders = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=40), "paid": 9.5})
    first_orders["email"] = [f"c{number}@x.test" for number in range(40)]
    first_orders["name"] = [f"Name {number}" for number in range(40)]
    repeat_orders = first_orders.assign(
        day=first_orders["day"] + pd.Timedelta(days=40), email=first_orders["email"].str.upper()
    )
    orders = pd.concat([first_orders.assign(product="Tea"), repeat_orders.assign(product="Jam")])
    user.open_table("past", orders, "orders.csv")
    user.fill_in({"Each row is": "An order", "Customer": "email", "Date of the order": "day"})
    user.fill_in({"Amount": "paid", "Orders up to": "2024-02-29"})
    user.fill_in({"Score": "recency", "Score: order": "Low"})
    user.open_path("prospects", "orders.csv")
    assert list(user.controls["Keep in the list"].checkboxes) == ["name"]
