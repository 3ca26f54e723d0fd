import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@jest/globals';
import { rolloutSuite } from './support/rollout-suite.js';
import { names, owners, until } from './support/rollout.js';

const scenario = rolloutSuite({ circuitBreaker: true });
const rolloutTimeout = 750_000;

scenario(
  'one edit replaces 30 machines once each and two at a time, through a restart of the function',
  // Once an XR's circuit breaker is open, each step of its turn waits for the TTL.
  { kind: 'XFleet', entry: { onChange: 'Replace', maxUnavailable: 2 }, count: 30, ttl: '4s' },
  async (scene, userdata) => {
    const { provider, xrs } = scene;
    const start = Date.now();
    await scene.publish('second');
    await until(() => provider.history().deleted.length >= 15, rolloutTimeout);
    await userdata.stop();
    // Long enough for the turns under way to need the function, and find it gone.
    await sleep(3000);
    expect(provider.history().deleted.length).toBeLessThan(30);
    await userdata.start();
    await scene.converged('second', rolloutTimeout);
    const seconds = Math.round((Date.now() - start) / 1000);

    const { created, deleted, updated, minReady } = provider.history();
    expect(owners(deleted)).toEqual(names(xrs));
    expect(owners(created)).toEqual(names(xrs));
    expect(updated).toEqual([]);
    expect(minReady).toBeGreaterThanOrEqual(28);
    expect(scene.mostAdmitted()).toBe(2);

    const everFalse = (type) =>
      new Set(scene.conditions(type).flatMap(({ uid, status }) => (status === 'False' ? uid : []))).size;
    const figures = {
      seconds,
      minReady,
      tickets: scene.ticketChanges().filter(({ change }) => change === 'ADDED').length,
      ticketWrites: scene.ticketChanges().length,
      xrsWithOpenCircuit: everFalse('Responsive'),
      xrsEverUnsynced: everFalse('Synced'),
    };
    process.stderr.write(`The rollout of 30: ${JSON.stringify(figures)}\n`);
  },
);
