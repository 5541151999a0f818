// What the tests of source files share.

export const tab = (page, name) => page.getByRole('tab').filter({ has: page.getByText(name, { exact: true }) });
export const editorOf = (page, name) => page.getByRole('textbox', { name: `Source of ${name}` });

/** From contents by name to the files of a link. */
export const linkFiles = (contents) =>
  Object.entries(contents).map(([name, content]) => ({
    name,
    size: Buffer.from(content).length,
    bytes: Buffer.from(content),
  }));

/** Drops a file or a folder from the disk, as the user's file manager would. */
export async function drop(page, path) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 900, y: 400, data });
  }
}
