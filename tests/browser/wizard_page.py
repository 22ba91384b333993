"""Page object for the no-code wizard, `ll.widgets.own_data()`."""

from playwright.sync_api import expect

WIZARD_CELLS = ["import liftlab as ll", "ll.widgets.own_data()"]


class WizardPage:
    """The wizard on a `page` that has run `WIZARD_CELLS`."""

    def __init__(self, page):
        self.page = page
        self.widget = page.locator(".liftlab-own")

    def upload_file(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.widget.locator(".widget-upload").first.click()
        chooser.value.set_files(path)

    def open_file(self, path, picker_index):
        self.widget.get_by_placeholder("or a path").nth(picker_index).fill(str(path))
        self.widget.get_by_role("button", name="Open").nth(picker_index).click()

    def submit_path(self, path, picker_index):
        path_box = self.widget.get_by_placeholder("or a path").nth(picker_index)
        path_box.fill(str(path))
        path_box.press("Enter")

    def select_option(self, label, text):
        """Select the option that equals `text`, or else the first that starts with it."""
        dropdown = self.widget.get_by_label(label, exact=True).last
        options = dropdown.locator("option")
        expect(options.filter(has_text=text).first).to_be_attached()
        option_texts = [content.replace("\xa0", " ") for content in options.all_text_contents()]
        if text not in option_texts:
            text = next(option for option in option_texts if option.startswith(text))
        dropdown.select_option(index=option_texts.index(text))

    def get_input(self, label):
        fields = self.widget.locator(f"div:has(> .widget-label:text-is('{label}'))")
        sliders = self.widget.locator(f"div:has(> .widget-slider > label:text-is('{label}'))")
        return fields.or_(sliders).locator("input:visible").last

    def type_text(self, label, text):
        self.get_input(label).fill(text)
        self.get_input(label).press("Enter")

    def click_button(self, name, **click_options):
        self.widget.get_by_role("button", name=name, exact=True).last.click(**click_options)

    def expect_text(self, *phrases):
        for phrase in phrases:
            expect(self.widget).to_contain_text(phrase)

    def download_file(self, file_name):
        with self.page.expect_download() as download:
            self.widget.get_by_role("link", name=f"Download {file_name}").click()
        return download.value.path()
