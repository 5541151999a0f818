// Files into and out of the browser.

export function download(name: string, content: Blob | Uint8Array | string): void {
  // This type keeps the browser from adding an ending of its own to the name, or from showing the content as a page.
  const url = URL.createObjectURL(new Blob([content as BlobPart], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Opens the browser's file chooser. Gives no files if it is cancelled. */
export function pickFiles(
  options: { accept?: string; multiple?: boolean; webkitdirectory?: boolean } = {},
): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', hidden: true, ...options });
  // Safari drops the events of an input that is not in the document.
  document.body.append(input);
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => {
      resolve([...(input.files ?? [])]);
      input.remove();
    };
    input.click();
  });
}
