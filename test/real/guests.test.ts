// What each kind's provider hands to the guest, as real cloud-init reads it.
import { expect, test } from '@jest/globals';
import { Life, NEWEST_VARIANTS, scriptOfSize, WITH_TERRAFORM_MARKS } from '../kinds/life.js';
import { readWithCloudInit } from './support/cloud-init.js';

test.each(NEWEST_VARIANTS)('$row.title boots as it was told to', async (variant) => {
  const { limit, gzips } = variant.row;
  const largest = scriptOfSize(gzips ? limit + 1 : limit, '€');
  const payloads = [];
  for (const content of ['#cloud-config\nfinal_message: é€ ${HOME} %{x}\n', WITH_TERRAFORM_MARKS, largest]) {
    payloads.push((await new Life(variant).publish(content)).guest.userData);
  }
  const reports = readWithCloudInit(payloads);
  const [config, script, large] = reports;

  expect(reports.flatMap(({ warnings, error }) => [...warnings, ...(error ? [error] : [])])).toEqual([]);
  expect(config.config).toEqual({ final_message: 'é€ ${HOME} %{x}' });
  expect(Object.values(script.scripts)).toEqual([WITH_TERRAFORM_MARKS]);
  expect(Object.values(large.scripts).map((it) => it === largest)).toEqual([true]);
});
