// The browser's file chooser, as another way to drop files on the page.
import { receiveFiles } from './receive.ts';
import { pickFiles } from './transfer.ts';

export const chooseFiles = async (): Promise<void> => receiveFiles(await pickFiles({ multiple: true }));

export const chooseFolder = async (): Promise<void> => receiveFiles(await pickFiles({ webkitdirectory: true }));
