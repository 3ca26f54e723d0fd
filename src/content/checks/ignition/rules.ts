// Ignition's rules for single values and small objects.
import { isPublicKey } from '../ssh-keys.js';
import type { Field } from './field.js';
import { schemeOf, urlFault } from './urls.js';

export function checkDistinct(fields: readonly Field[]): void {
  const seen = new Set<unknown>();
  for (const field of fields) {
    field.rejectIf(seen.has(field.value ?? ''), 'is the same as an earlier one; give each only once');
    seen.add(field.value ?? '');
  }
}

export function checkPath(path: Field): void {
  const { text } = path;
  const isClean = text === '/' || !/\/\.{0,2}(\/|$)/.test(text);
  path.rejectIf(
    !text.startsWith('/') || !isClean,
    'must be an absolute path, with no ".", "..", "//" or final "/"',
  );
}

export function checkMode(mode: Field): void {
  const { number, reading } = mode;
  const fix = 'write 493 for 0755, 420 for 0644 or 384 for 0600';
  mode.rejectIf(number < 0 || number > 0o7777, `is not a file mode; it is decimal, so ${fix}`);
  if (number > 0o7777) return;
  if (/^[67][0-7]{2}$|^5[45][0-7]$/.test(String(number))) {
    mode.warnIf(
      true,
      `is read as decimal, which gives other permissions than these digits do in chmod; ${fix}`,
    );
  } else if ([400, 440, 444, 500].includes(number)) {
    reading.report(
      'note',
      mode,
      `is read as decimal; if these digits are meant as in chmod, convert them: ${fix}`,
    );
  } else {
    mode.warnIf(
      number > 0o777 && reading.minor < 6,
      'has a setuid, setgid or sticky bit, which needs version 3.6.0',
    );
  }
}

export function checkOwner(owner: Field): void {
  owner.rejectIf(owner.at('id').isSet && owner.at('name').isFilled, 'has both id and name; give one');
}

export function checkFile(file: Field): void {
  const overwrite = file.at('overwrite');
  const hasSource = file.at('contents').at('source').isSet;
  overwrite.rejectIf(
    overwrite.value === true && !hasSource,
    'needs contents.source; add that, or remove this',
  );
}

export function checkUrl(source: Field): void {
  const fault = source.text === '' ? undefined : urlFault(source.text, source.reading.minor);
  source.rejectIf(fault !== undefined, fault ?? '');
}

export function checkCompression(compression: Field): void {
  compression.rejectIf(!['', 'gzip'].includes(compression.text), 'must be "gzip", or left out');
}

export function checkHash(hash: Field): void {
  const takesSha256 = hash.reading.minor > 0;
  hash.rejectIf(
    !/^sha512-.{128}$/s.test(hash.text) && !(takesSha256 && /^sha256-.{64}$/s.test(hash.text)),
    'must be "sha512-", or from version 3.1.0 "sha256-", and the whole sum in hexadecimal',
  );
}

export function checkHeader(header: Field): void {
  const [name, value] = [header.at('name'), header.at('value')];
  name.rejectIf(!name.isFilled, 'must not be empty');
  value.rejectIf(value.isSet && !value.isFilled, 'must not be empty');
}

export function checkResource(resource: Field): void {
  const [source, headers] = [resource.at('source'), resource.at('httpHeaders')];
  const hash = resource.at('verification').at('hash');
  const isReference = resource.path.startsWith('ignition.');
  if (resource.reading.minor > 0 || !isReference)
    hash.rejectIf(hash.isSet && !source.isSet, 'needs a source');
  headers.rejectIf(headers.isFilled && !source.isUnknown && !isHttp(source), 'needs an http or https source');
}

export function checkAuthority(reference: Field): void {
  checkResource(reference);
  reference.rejectIf(!reference.at('source').isFilled, 'needs a source');
}

export function checkMergedConfig(reference: Field): void {
  if (reference.reading.minor > 0) checkAuthority(reference);
}

export function checkProxy(proxy: Field): void {
  const secure = proxy.at('httpsProxy');
  for (const url of [proxy.at('httpProxy'), secure]) {
    url.rejectIf(url.isSet && !isHttp(url), 'must be an http or https URL');
  }
  secure.warnIf(schemeOf(secure.text) === 'http', 'is an http URL, which Ignition calls insecure; use https');
}

export function checkTang(tang: Field): void {
  const [url, advertisement] = [tang.at('url'), tang.at('advertisement')];
  url.rejectIf(!isHttp(url), 'must be an http or https URL');
  tang.rejectIf(!tang.at('thumbprint').isFilled, 'needs a thumbprint');
  advertisement.rejectIf(advertisement.isFilled && !isJson(advertisement.text), 'must be JSON');
}

export function checkClevisPin(custom: Field): void {
  const { minor } = custom.reading;
  const [pin, config] = [custom.at('pin'), custom.at('config')];
  if (!pin.isFilled && !config.isFilled && (minor < 3 || !custom.at('needsNetwork').isFilled)) return;
  custom.rejectIf(!pin.isFilled || !config.isFilled, 'needs both pin and config');
  pin.rejectIf(
    pin.isFilled && minor < 6 && !['tpm2', 'tang', 'sss'].includes(pin.text),
    'must be tpm2, tang or sss',
  );
}

export function checkKernelArguments(lists: Field): void {
  checkDistinct([...lists.at('shouldExist').items, ...lists.at('shouldNotExist').items]);
}

/** Ignition itself writes any text, and may be given options or several lines, so this is only a note. */
export function checkSshKey(key: Field): void {
  if (key.isUnknown || isPublicKey(key.text)) return;
  key.reading.report('note', key, 'is not a whole SSH public key, so nobody can log in with it');
}

function isHttp({ text }: Field): boolean {
  return ['http', 'https'].includes(schemeOf(text) ?? '');
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
