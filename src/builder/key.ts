import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import * as v from 'valibot';
import { type BuildRequest, buildRequestSchema } from '../compiler/request.ts';

// Browsers have SHA-256 of their own, but not for a page that is served over plain HTTP.
export const keyOf = (fingerprint: string, text: string): string => bytesToHex(sha256(`${fingerprint}\n${text}`));

/** What a request's module is kept under. Parsing puts the fields in one order. */
export const requestKey = (fingerprint: string, request: BuildRequest): string =>
  keyOf(fingerprint, JSON.stringify(v.parse(buildRequestSchema, request)));
