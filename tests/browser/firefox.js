/** Reads the book in Firefox, over WebDriver BiDi. Takes the browser's path and the book's URL. */
import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";

const [executablePath, book] = process.argv.slice(2);
const browser = await puppeteer.launch({ browser: "firefox", executablePath });
try {
  const [page, problems] = [await browser.newPage(), []];
  page.setDefaultTimeout(300_000);
  page.on("pageerror", (error) => problems.push(error.message));
  await page.setViewport({ width: 1280, height: 900 });
  const press = (name) => page.locator(`article button::-p-text(${name})`).click();
  const says = (text) => page.waitForSelector(`article ::-p-text(${text})`);

  await page.goto(`${book}playground/`);
  await page.locator(".cm-line:last-child").click();
  await page.keyboard.press("End");
  await page.keyboard.type("; print('answer', 6 * 7)");
  const cell = () => page.$eval("[data-cell]", (root) => root.textContent);
  assert.match(await cell(), /"Estimate"\); print\('answer', 6 \* 7\)/);
  await press("Run");
  await page.waitForSelector("[data-state=done], [data-state=error]").catch(async (cause) => {
    throw new Error(`The cell never ended: ${await cell()}`, { cause });
  });
  assert.match(await cell(), /answer 42/);
  await page.waitForSelector("[data-state=done] [data-output] svg");

  await page.locator('.md-nav__link[href$="three-agents/"]').click();
  await page.waitForSelector('[data-lab=maze]:not([data-frame="0"])');
  await page.select("[name=speed]", "Flat out");
  await press("Play");
  await says("Trained.");
  await press("New Layout");
  await press("Watch");
  await page.waitForSelector("[data-outcome]");
  const outcomes = await page.$$eval("[data-agent]", (all) => all.map((p) => p.dataset.outcome));
  assert.deepEqual(problems, []);
  console.log(outcomes.join(" "));
} finally {
  await browser.close();
}
