// URLs as Go reads them. The URL class of JavaScript repairs much that Go refuses.
import { decodeBase64 } from '../../../model/bytes.js';

/** With the second number of the first version of Ignition that has each. */
const SCHEMES = new Map(Object.entries({ http: 0, https: 0, tftp: 0, s3: 0, data: 0, gs: 2, arn: 4 }));
const BAD_ESCAPE = /%(?![\da-f]{2})/i;
const AUTHORITY = /^([\w.~:!$&'()*+,;=%@-]*@)?(\[[^\]]*\](:\d*)?|[^ \\^`{|}[@:]*(:\d*)?)$/;
const TOKEN = /[^\0- \x7f-\uffff()<>@,;:\\"/[\]?=]/.source;
const MEDIA_TYPE = `(text|image|audio|video|application|message|multipart|[xX]-)${TOKEN}*/${TOKEN}*`;
const DATA_HEADER = new RegExp(
  `^data:(${MEDIA_TYPE})?(;${TOKEN}+=(${TOKEN}+|"[^"]*")){0,100}(?<base64>;base64)?,`,
);

/** Undefined if Go cannot parse the URL, or it has no scheme. */
export function schemeOf(url: string): string | undefined {
  const [, scheme, rest = '', fragment = ''] = /^([a-z][a-z\d+.-]*):([^?#]*)[^#]*(.*)/is.exec(url) ?? [];
  if (/[^ -~\x80-\uffff]/.test(url.slice(0, url.length - fragment.length)) || BAD_ESCAPE.test(fragment))
    return undefined;
  const authority = /^\/\/([^/]{0,1000})/.exec(rest)?.[1] ?? '';
  const isSound = !rest.startsWith('/') || (AUTHORITY.test(authority) && !BAD_ESCAPE.test(rest));
  return isSound ? scheme?.toLowerCase() : undefined;
}

export function urlFault(url: string, minor: number): string | undefined {
  const scheme = schemeOf(url);
  if (scheme === undefined) return 'is not a URL; for text, write "data:;base64," and its base64';
  if (minor < (SCHEMES.get(scheme) ?? Infinity)) {
    return 'must be an http, https, tftp, s3 or data URL, or from version 3.2.0 gs, or from 3.4.0 arn';
  }
  if (scheme === 'data' && !isDataUrl(url)) {
    return 'is not a valid data URL; write "data:;base64," and the base64 of the text, or escape the text with "%"';
  }
  if (
    scheme === 'arn' &&
    !/^arn:[^:]*:s3:[^:]*:[^:]*:(accesspoint\/[^/]*\/|(?!accesspoint\/)[^/]*\/)/i.test(url)
  ) {
    return 'is not the ARN of an object in S3';
  }
  const lacksVersion = ['s3', 'arn'].includes(scheme) && /[?&]versionId=?(&|#|$)/.test(url);
  return lacksVersion ? 'has an empty versionId' : undefined;
}

function isDataUrl(url: string): boolean {
  const header = DATA_HEADER.exec(url);
  if (!header) return false;
  const data = url.slice(header[0].length);
  if (header.groups?.base64 !== undefined) return decodeBase64(data) !== undefined;
  return !/[^!-~]|[<>#"{}|\\^[\]`]/.test(data) && !BAD_ESCAPE.test(data);
}
