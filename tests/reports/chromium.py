"""Drives the HTML report in headless Chromium."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

# Returns each element whose text has less contrast with its background than WCAG's 4.5 to 1.
_FAINT_TEXT = """
const brush = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
function luminance(layers) {
  for (const colour of layers) {
    brush.fillStyle = colour;
    brush.fillRect(0, 0, 1, 1);
  }
  const [r, g, b] = [...brush.getImageData(0, 0, 1, 1).data].map((v) => (v / 255) ** 2.2);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
}
const behind = (it) =>
  it ? [...behind(it.parentElement), getComputedStyle(it).backgroundColor] : [];
const hasText = (it) => [...it.childNodes].some((node) => node.data?.trim());
return [...document.querySelectorAll("body :not(script)")].filter(hasText).filter((it) => {
  const ratio = luminance(behind(it)) / luminance([getComputedStyle(it).color]);
  return Math.max(ratio, 1 / ratio) < 4.5;
}).map((it) => it.outerHTML);
"""


def start():
    driver, chromium = shutil.which("chromedriver"), shutil.which("chromium")
    if not (driver and chromium):
        pytest.fail("install chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    # Containers run as root with little shared memory. The page must need no network.
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "disable-gpu"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    return webdriver.Chrome(service=Service(driver), options=options)


class Page:
    def __init__(self, browser, path, scheme="light", width=1280, address=""):
        self.browser = browser
        self.width = width
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.get(path.as_uri() + address)

    def __getitem__(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def evaluate(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((it) => it.textContent)"
        return self.browser.execute_script(script, selector)

    def words(self, selector):
        """The texts as a reader sees them, with one space between words."""
        return [" ".join(text.split()) for text in self.texts(selector)]

    def open_everything(self):
        self.evaluate("document.querySelectorAll('details').forEach((it) => it.open = true)")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def choose(self, name, text):
        Select(self[f"select[name={name}]"]).select_by_visible_text(text)

    def search(self, query):
        """As if it were pasted. Returns the ids that it finds."""
        script = """const box = document.querySelector("input");
            box.value = arguments[0];
            box.dispatchEvent(new Event("input"));"""
        self.browser.execute_script(script, query)
        return self.ids

    def copy(self, selector):
        """Presses a Copy button, and returns what is then on the clipboard."""
        permissions = {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
        self.browser.execute_cdp_cmd("Browser.grantPermissions", permissions)
        self.evaluate("navigator.clipboard.writeText('')")
        self[selector].click()
        return self.wait_for("navigator.clipboard.readText()")

    def wait_for(self, expression):
        return WebDriverWait(self, 10, 0.05).until(lambda page: page.evaluate(expression))

    @property
    def address(self):
        return self.evaluate("location.search + location.hash")

    @property
    def notice(self):
        return self["#notice"].text

    @property
    def faint_texts(self):
        return self.browser.execute_script(_FAINT_TEXT)

    @property
    def scrolls_sideways(self):
        return self.evaluate("document.documentElement.scrollWidth") > self.width

    @property
    def matches(self):
        return self["#matches"].text.replace("\N{EN DASH}", "-")

    @property
    def ids(self):
        return self.texts("#case-list [data-field=id]")

    @property
    def is_dark(self):
        colour = self["body"].value_of_css_property("background-color")
        return int(colour.partition("(")[2].partition(",")[0]) < 128
