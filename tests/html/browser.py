"""A headless Chromium that opens local files, and does nothing else on the network."""
# mypy: allow-untyped-calls
import os
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--window-size=1400,900"]


class Browser:
    def __init__(self) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = os.environ["CHROMIUM"]
        # Chromium's sandbox refuses to start as root.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
        self.driver = webdriver.Chrome(service=Service(os.environ["CHROMEDRIVER"]), options=options)

    def open(self, page: Path, fragment: str = "") -> None:
        self.driver.get("about:blank")
        self.driver.get(f"{page.as_uri()}#{fragment}")

    def settle(self) -> None:
        """Waits for the events that a click or a key has queued, such as hashchange."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def press(self, *keys: str) -> None:
        for key in keys:
            ActionChains(self.driver).send_keys(key).perform()
            self.settle()

    def click(self, selector: str, text: str = "") -> None:
        """Clicks the first element of the selector that holds the text."""
        index = [text in found for found in self.texts(selector)].index(True)
        self.driver.find_elements(By.CSS_SELECTOR, selector)[index].click()
        self.settle()

    def evaluate(self, expression: str, *arguments: object) -> Any:
        return self.driver.execute_script(f"return {expression}", *arguments)

    def texts(self, selector: str) -> list[str]:
        """The text of each element, with one space between words and between cells."""
        found = self.evaluate(
            "[...document.querySelectorAll(arguments[0])]"
            ".map(it => it.innerText ?? it.textContent)", selector)
        return [" ".join(text.split()) for text in found]

    def text(self, selector: str) -> str:
        return "\n".join(self.texts(selector))

    def errors(self) -> list[str]:
        """What reached the console since the last call, refused requests included."""
        return [entry["message"] for entry in self.driver.get_log("browser")]
