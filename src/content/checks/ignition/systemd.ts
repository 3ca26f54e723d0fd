// Ignition's rules for systemd units.
import type { Field } from './field.js';
import { pathsIn } from './storage.js';

const UNIT_NAME = /\.(service|socket|device|mount|automount|swap|target|path|timer|snapshot|slice|scope)$/;
const MAX_LINE_BYTES = 2047;
const NO_INSTALL = 'no [Install] section, so enabling it does nothing; add one with WantedBy';

export function checkUnit(unit: Field): void {
  const [name, contents] = [unit.at('name'), unit.at('contents')];
  name.rejectIf(!UNIT_NAME.test(name.text), 'must end in the type of the unit, such as ".service"');
  const sections = checkContents(contents);
  const lacksInstall = sections !== undefined && sections.size > 0 && !sections.has('Install');
  contents.warnIf(unit.at('enabled').value === true && lacksInstall, `has ${NO_INSTALL}`);
}

export function checkDropin(dropin: Field): void {
  const name = dropin.at('name');
  name.rejectIf(!name.text.endsWith('.conf'), 'must end in ".conf"');
  checkContents(dropin.at('contents'));
}

/** An instance, such as `a@1.service`, is enabled through its template, `a@.service`. */
export function checkSystemd(systemd: Field): void {
  const units = systemd.at('units').items;
  const withoutInstall = units.filter((unit) => {
    const contents = unit.at('contents');
    if (!unit.at('name').text.endsWith('@.service') || contents.isUnknown || !contents.isFilled) return false;
    return sectionsOf(contents.text)?.has('Install') === false;
  });
  const templates = new Set(withoutInstall.map((unit) => unit.at('name').text));
  for (const unit of units) {
    const [, prefix] = /^([^@]+)@.+\.service$/.exec(unit.at('name').text) ?? [];
    const isEnabled = unit.at('enabled').value === true;
    unit.warnIf(isEnabled && templates.has(`${prefix ?? ''}@.service`), `has a template with ${NO_INSTALL}`);
  }
}

export function checkUnitPaths(config: Field): void {
  const written = new Set<string>();
  for (const unit of config.at('systemd').at('units').items) {
    const path = `/etc/systemd/system/${unit.at('name').text.slice(0, 256)}`;
    if (unit.at('contents').isFilled) written.add(path);
    for (const dropin of unit.at('dropins').items) {
      if (dropin.at('contents').isFilled) written.add(`${path}.d/${dropin.at('name').text}`);
    }
  }
  for (const path of pathsIn(config.at('storage'))) {
    path.rejectIf(written.has(path.text), 'is also the file of a unit in systemd.units; give it only once');
  }
}

function checkContents(contents: Field): ReadonlySet<string> | undefined {
  const sections = sectionsOf(contents.text);
  contents.rejectIf(
    !sections,
    `is not a unit file; give each "[Section]" and "Key=value" a line of its own, of at most ${MAX_LINE_BYTES} bytes`,
  );
  return sections;
}

/** The sections that have a setting. Undefined where Ignition cannot parse the text. */
function sectionsOf(text: string): Set<string> | undefined {
  const sections = new Set<string>();
  let section: string | undefined;
  let continues: 'comment' | 'value' | undefined;
  for (const written of text.split('\n')) {
    const line = written.trim();
    const isComment = continues === 'comment' || (!continues && /^[#;]/.test(line));
    if (Buffer.byteLength(written) > MAX_LINE_BYTES) return undefined;
    if (!continues && !isComment && line !== '') {
      // Before the first section, all other text is passed over.
      const header = section === undefined ? /^[^#;[]*\[(.*)/s.exec(line) : /^\[(.*)/s.exec(line);
      if (header) {
        section = /^([^\]]*)\]$/.exec(header[1] ?? '')?.[1];
        if (section === undefined) return undefined;
      } else if (section !== undefined) {
        if (!line.includes('=')) return undefined;
        sections.add(section);
      }
    }
    const kind = isComment ? 'comment' : 'value';
    continues = (isComment ? line : written.replace(/\r$/, '')).endsWith('\\') ? kind : undefined;
  }
  return sections;
}
