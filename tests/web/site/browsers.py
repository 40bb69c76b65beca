"""Chromium and Firefox at a phone's width, each kept off every host but this one."""

import os
import shutil
from importlib.resources import files

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

WIDTH, HEIGHT = 360, 740
_AXE = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
_FIREFOX_OFF = """
    app.normandy.enabled app.update.auto browser.newtabpage.enabled browser.region.update.enabled
    browser.safebrowsing.malware.enabled browser.safebrowsing.phishing.enabled browser.search.update
    datareporting.healthreport.uploadEnabled datareporting.policy.dataSubmissionEnabled
    dom.push.connection.enabled extensions.update.enabled media.gmp-manager.updateEnabled
    network.captive-portal-service.enabled network.connectivity-service.enabled
"""


def _program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"There is no {names[0]} on PATH.")
    return path


def chromium(width=WIDTH, height=HEIGHT):
    options = webdriver.ChromeOptions()
    options.binary_location = _program("chromium", "chromium-browser")
    for flag in ("headless", "no-sandbox", "disable-gpu", "disable-background-networking"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.add_argument(f"--window-size={width},{height}")
    if width == WIDTH:
        screen = {"width": width, "height": height, "pixelRatio": 2}
        options.add_experimental_option("mobileEmulation", {"deviceMetrics": screen})
    return webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver")))


def firefox(width=WIDTH, height=HEIGHT):
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.enable_bidi = True
    for name in _FIREFOX_OFF.split():
        options.set_preference(name, False)
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    driver = webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))
    # Its window cannot be made so narrow.
    screen = {"width": width, "height": height}
    driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=screen)
    return driver


class Phone:
    def __init__(self, driver, width=WIDTH):
        self.driver, self.width = driver, width

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def text(self, selector="body"):
        found = "const found = document.querySelector(arguments[0]);"
        script = found + "return found?.innerText ?? found?.textContent"
        return self.driver.execute_script(script, selector) or ""

    def until(self, holds):
        WebDriverWait(self.driver, 60, 0.1).until(lambda _: holds())

    def sees(self, words, selector="body"):
        self.until(lambda: words in self.text(selector))

    def tap(self, words):
        """The link or button with these words, or this name."""
        path = f'//*[self::a or self::button][normalize-space()="{words}" or @aria-label="{words}"]'
        self.until(lambda: self.driver.execute_script("return document.readyState") == "complete")
        found = next(e for e in self.driver.find_elements("xpath", path) if e.is_displayed())
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
        found.click()

    def faults(self):
        """What axe finds, and whether the page is wider than the screen."""
        run = _AXE + ";axe.run().then((found) => arguments[0](found.violations))"
        found = [(e["id"], e["nodes"][0]["html"]) for e in self.driver.execute_async_script(run)]
        width = self.driver.execute_script("return document.documentElement.scrollWidth")
        return found + [("too wide", width)] * (width > self.width)
