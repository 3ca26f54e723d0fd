// Whether the agent of a Windows image runs the content. Each agent passes over what it does not know in silence.
import { attempt, Problem } from '../../model/problem.js';
import type { Carrier } from '../../model/recipe.js';
import { ContentError } from '../diagnostics/content-error.js';
import type { Inspection } from '../diagnostics/inspection.js';
import { detectType } from '../formats.js';
import { isMime } from '../mime/entity.js';
import type { Part } from '../part.js';
import type { Text } from '../text/text.js';
import { parseYaml } from '../yaml/parse.js';
import { isWindowsConfig, isWindowsScript } from './other-agents.js';
import { Reporter } from './reporter.js';
import { ANYTHING, listOf, mappingOf, TEXT } from './settings/rules.js';
import { Validator } from './settings/validate.js';

/** cloudbase-init needs one of these as the very first bytes. */
const HEADER = /^(#ps1(_sysnative|_x86)?|rem\s+cmd)\s/;
const USE_TAGS = 'put the script between <powershell> and </powershell>';

export function checkWindowsScript(text: Text, carrier: Carrier, inspection: Inspection): void {
  const { value } = text;
  const usesTags = value.trimStart().startsWith('<');
  const warn = (detail: string) => {
    inspection.warn(text, 0, detail);
  };
  if (carrier.plainScript) {
    if (usesTags || detectType(value) !== undefined || isMime(value)) {
      warn(
        `this field is run as it is, as a ${carrier.plainScript} script; give it one with no tags or header`,
      );
    }
  } else if (carrier.windowsScriptAdvice !== undefined) warn(unread(carrier.windowsScriptAdvice));
  else if (usesTags) checkTags(text, carrier, inspection);
  else if (carrier.windowsAgent === 'EC2Launch') {
    if (value.includes('</powershell>')) return;
    inspection.note(
      text,
      0,
      `EC2's agent ignores this header; unless the image has cloudbase-init, ${USE_TAGS}`,
    );
  } else if (!HEADER.test(value)) {
    warn(
      'cloudbase-init does not run a script with this header; make the very first line exactly "#ps1", "#ps1_sysnative", "#ps1_x86" or "rem cmd"',
    );
  }
}

function unread(advice: string): string {
  return `stock Windows images do not run a script from the field that this kind writes; ${advice}`;
}

function checkTags(text: Text, { windowsAgent }: Carrier, inspection: Inspection): void {
  const { value } = text;
  const blocks = ['powershell', 'script'].flatMap((name) => {
    const start = value.indexOf(`<${name}>`);
    return start === -1 ? [] : { name, start, end: value.indexOf(`</${name}>`, start) };
  });
  if (blocks.length === 0)
    inspection.warn(text, 0, `the agent finds no script here; ${USE_TAGS}, in lower case`);
  // A PowerShell script may itself mention <script>, such as in a web page that it writes.
  const [first] = blocks.sort((a, b) => a.start - b.start);
  if (!first) return;
  const { name, start, end } = first;
  if (end === -1)
    inspection.warn(text, start, `this tag is never closed, so the script does not run; add </${name}>`);
  else if (windowsAgent === 'EC2Launch' && value.includes(`<${name}>`, end)) {
    inspection.note(
      text,
      value.indexOf(`<${name}>`, end),
      "EC2's agent may run only one such block; join them",
    );
  }
}

const EC2LAUNCH_CONFIG = mappingOf(
  { version: ANYTHING, tasks: listOf(mappingOf({ task: TEXT, inputs: ANYTHING }, { required: ['task'] })) },
  { incomplete: true },
);

export function checkEc2LaunchConfig(text: Text, carrier: Carrier, inspection: Inspection): void {
  if (carrier.windowsAgent === 'cloudbase-init' || carrier.windowsScriptAdvice !== undefined) {
    inspection.warn(text, 0, 'this is for EC2Launch, which only images on EC2 have; write it as a script');
    return;
  }
  const document = attempt(() => parseYaml(text, inspection.spareBudget));
  if (document instanceof Problem) {
    if (!(document instanceof ContentError) || document.reason === 'TooLarge') {
      inspection.note(text, 0, 'this EC2Launch config is not checked, because it is too long');
    } else inspection.tolerate(document, 'note', 'EC2Launch may not be able to read this');
    return;
  }
  const consumer = { name: 'EC2Launch', failure: 'it runs no task', topLevel: EC2LAUNCH_CONFIG.mapping };
  new Validator(new Reporter(text, inspection), consumer).check(
    document.root,
    EC2LAUNCH_CONFIG,
    'the config',
  );
}

/** Of the Windows agents, only cloudbase-init reads MIME or a cloud-config. */
export function checkWindowsParts(parts: readonly Part[], carrier: Carrier, inspection: Inspection): void {
  const { windowsAgent, windowsScriptAdvice } = carrier;
  if (windowsAgent !== 'EC2Launch' && windowsScriptAdvice === undefined) return;
  const script = parts.find(isWindowsScript);
  const config = parts.find((part) => part.config && !part.summary && isWindowsConfig(part.config.root));
  if (script) {
    const fix =
      'give each script as a part of its own, between <powershell> and </powershell>, and they are joined';
    const onEc2 = `EC2's agent does not read MIME, so it runs none of these scripts; ${fix}`;
    inspection.warn(script.text, 0, windowsScriptAdvice === undefined ? onEc2 : unread(windowsScriptAdvice));
  } else if (config) {
    const detail =
      "this kind's stock Windows images read no cloud-config; that is right only if yours has cloudbase-init";
    inspection.note(config.text, 0, detail);
  }
}
