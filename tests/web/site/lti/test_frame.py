"""A launch in a frame of another site, in Chromium with third-party cookies blocked."""

from html import escape

from selenium import webdriver

from quizgen.web.site.server import serving
from tests.web.site.browsers import Phone, _program


def test_a_student_gets_in_where_cookies_are_blocked_in_frames(edx):
    options = webdriver.ChromeOptions()
    options.binary_location = _program("chromium", "chromium-browser")
    for flag in ("headless", "no-sandbox", "disable-gpu", "disable-background-networking"):
        options.add_argument(f"--{flag}")
    options.add_argument(
        "--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    )
    options.add_experimental_option("prefs", {"profile.cookie_controls_mode": 1})
    service = webdriver.ChromeService(_program("chromedriver"))
    with serving(edx.room.root, 0) as (_, port), webdriver.Chrome(options, service) as driver:
        edx.tool, browser = f"http://127.0.0.1:{port}", Phone(driver)
        edx.room.edit("course.toml", "\n[site]\n", f'\n[site]\nurl = "{edx.tool}"\n')
        edx.page = f'<iframe width=700 height=500 src="{escape(edx.link("a", "001"))}"></iframe>'
        driver.get(edx.url)
        driver.switch_to.frame(0)
        browser.sees("Start")
        plain = "document.cookie = 'a=1; SameSite=None; Secure'; return document.cookie"
        assert driver.execute_script(plain) == ""
        browser.tap("Start")
        browser.sees("Hand in")
