import { expect, test } from '@jest/globals';
import { config, jinja, PUBLIC_KEY } from '../recipes.js';
import { findingsOf, oneNote, oneWarning } from './findings.js';

const owned = (owner: string, more = '') => config(`write_files: [{path: /a, owner: "${owner}"${more}}]`);
const APP = config('users: [default, {name: canary}]');
const KEYS = config(`ssh_authorized_keys: [${PUBLIC_KEY}]`);
const NO_DEFAULT = config('users: [{name: canary}]');
const LOCKED = config('users: [{name: canary, plain_text_passwd: a}]');

test.each([
  [
    'an owner from a later part',
    [owned('canary'), APP],
    'part 1, line 2, column 33: this owner is created only after',
  ],
  ["a file's group from another part", [config('groups: [canary]'), owned('root:canary')], 'this owner'],
  [
    'a user named after a group of another part',
    [config('groups: canary'), APP],
    'this config first creates a group',
  ],
  [
    'one user twice in one part',
    [config('users: [{name: canary, shell: a}, {name: canary, shell: b}]')],
    'column 50',
  ],
  [
    'an archive entry',
    [`#cloud-config-archive\n- ${JSON.stringify(LOCKED)}\n`],
    'of the entry): cloud-init locks',
  ],
])('warns of %s', (_, parts, warning) => {
  expect(findingsOf(parts)).toEqual(oneWarning(warning));
});

test.each([
  ['an owner that a package may bring', [owned('canary')], 'unless the image already has this owner'],
  ["Ubuntu's admin group", [config('users: [{name: admin}]')], 'Ubuntu has a group'],
  [
    'no default user, beside an include',
    [NO_DEFAULT, KEYS, '#include\nhttps://example.org/a\n'],
    'default user',
  ],
])('only notes %s', (_, parts, note) => {
  expect(findingsOf(parts)).toEqual(oneNote(note));
});

test.each([
  ['a deferred file', [APP, owned('canary:canary', ', defer: true')]],
  ["the image's own accounts", [owned('www-data:adm')]],
  ['an owner that bootcmd creates', [APP, owned('canary'), config('bootcmd: [[useradd, canary]]')]],
  [
    'an owner that a boothook creates',
    [APP, owned('canary'), '#cloud-boothook\n#!/bin/sh\nuseradd canary\n'],
  ],
  ['the default user in another part', [NO_DEFAULT, KEYS, config('users: [default]')]],
  ['the default user under "user"', [NO_DEFAULT, KEYS, config('user: {name: a}')]],
  ['keys for root', [NO_DEFAULT, KEYS, config('disable_root: false')]],
  ['users that jinja names', [jinja(config('users: [{{ a }}]')), KEYS]],
  ['a password that another part unlocks', [LOCKED, config('users: [{name: canary, lock_passwd: false}]')]],
  ['a password that chpasswd sets again', [LOCKED, config('chpasswd: {list: "canary:b"}')]],
  ['no password at all', [config('users: [{name: a, passwd: "*"}]')]],
  [
    'one user with other settings in each part',
    [config('users: [{name: a, shell: a}]'), config('users: [{name: a, sudo: a}]')],
  ],
  ['a user who takes the existing group', [config('users: [{name: operator, primary_group: operator}]')]],
  ['a group of an earlier user', [config('users: [{name: a}, {name: b, groups: [a]}]')]],
])('is silent about %s', (_, parts) => {
  expect(findingsOf(parts)).toEqual([]);
});
