// Debian's Firefox and WebKit behind one small interface. Playwright drives only its own patched builds of them.
// Puppeteer speaks to Firefox directly, where Selenium would need geckodriver, which Debian lacks.
import { execFileSync } from 'node:child_process';
import puppeteer from 'puppeteer-core';
import { Builder } from 'selenium-webdriver';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';
import { DriverService } from 'selenium-webdriver/remote/index.js';

const SIZE = { width: 1440, height: 900 };

function programPath(name, debianPackage) {
  try {
    return execFileSync('which', [name], { encoding: 'utf8' }).trim();
  } catch {
    throw new Error(`${name} is not on PATH. Install Debian's ${debianPackage}.`);
  }
}

const embedFrame = () => document.querySelector('kernel-scope').shadowRoot.querySelector('iframe');

async function firefox() {
  const executablePath = programPath('firefox-esr', 'firefox-esr');
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath, defaultViewport: SIZE });
  const page = await browser.newPage();
  return {
    goto: (url) => page.goto(url),
    evaluate: (script, ...values) => page.evaluate(script, ...values),
    evaluateInEmbed: (script) => page.mainFrame().childFrames()[0].evaluate(script),
    click: (selector) => page.click(selector),
    type: (text) => page.keyboard.type(text),
    screenshot: () => page.screenshot(),
    close: () => browser.close(),
  };
}

async function webKit() {
  const port = await findFreePort();
  const service = new DriverService(programPath('WebKitWebDriver', 'webkit2gtk-driver'), {
    port,
    loopback: true,
    args: [`--port=${port}`],
  });
  const builder = new Builder().usingServer(await service.start()).withCapabilities({ browserName: 'MiniBrowser' });
  const driver = await builder.disableEnvironmentOverrides().build();
  await driver.manage().window().setRect(SIZE);
  return {
    goto: (url) => driver.get(url),
    evaluate: (script, ...values) => driver.executeScript(script, ...values),
    async evaluateInEmbed(script) {
      await driver.switchTo().frame(await driver.executeScript(embedFrame));
      return driver.executeScript(script).finally(() => driver.switchTo().defaultContent());
    },
    click: (css) => driver.findElement({ css }).click(),
    type: (text) => driver.actions().sendKeys(text).perform(),
    screenshot: async () => Buffer.from(await driver.takeScreenshot(), 'base64'),
    close: () => driver.quit().finally(() => service.kill()),
  };
}

export const BROWSERS = { Firefox: firefox, WebKit: webKit };
