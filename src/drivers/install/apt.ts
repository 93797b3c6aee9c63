/** apt-get with lists, a cache and a package database of its own, so it needs no root and leaves the system as it is. */
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BurnishError } from '../../ir/error.ts';
import type { Architecture } from './folders.ts';
import type { Workshop } from './workshop.ts';

/** The oldest Debian whose backports have a Mesa with all the shims. */
const SUITE = 'trixie';
const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';
/** The system's commands to run around an update would write outside. */
const HOOKS = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success', 'Post-Invoke-Stats'];

export interface Archive {
  readonly mirror: string;
  readonly keyring: string;
}

export class Apt {
  private readonly workshop: Workshop;
  private readonly options: readonly string[];

  /** With no `archive`, it has the system's sources. */
  private constructor(workshop: Workshop, architecture: Architecture, archive?: Archive) {
    this.workshop = workshop;
    const folder = workshop.newFolder();
    const own = (name: string): string => join(folder, name);
    for (const name of ['lists/partial', 'archives/partial', 'empty']) mkdirSync(own(name), { recursive: true });
    writeFileSync(own('status'), '');
    writeFileSync(own('apt.conf'), HOOKS.map((hook) => `#clear APT::Update::${hook};\n`).join(''));
    const settings = {
      'Dir::State': folder,
      'Dir::State::Lists': own('lists'),
      'Dir::State::Status': own('status'),
      'Dir::Cache': folder,
      'Dir::Cache::Archives': own('archives'),
      'Dir::Log': folder,
      'Dir::Etc::Preferences': own('status'),
      'Dir::Etc::PreferencesParts': own('empty'),
      ...(archive && { 'Dir::Etc::SourceList': own('sources.list'), 'Dir::Etc::SourceParts': own('empty') }),
      'APT::Architecture': architecture,
      'APT::Architectures': architecture,
      'APT::Default-Release': '',
      // Or root would hand the download to a user who cannot write here.
      'APT::Sandbox::User': 'root',
      'APT::Update::Error-Mode': 'any',
      // Whatever the system allows its own sources.
      'Acquire::AllowInsecureRepositories': false,
      'APT::Get::AllowUnauthenticated': false,
      'Acquire::Languages': 'none',
      'Acquire::Retries': 3,
      'Debug::NoLocking': true,
    };
    const flags = Object.entries(settings).flatMap(([name, value]) => ['-o', `${name}=${value}`]);
    this.options = ['-c', own('apt.conf'), ...flags, '--yes'];
    if (archive === undefined) return;
    const line = (suite: string): string => `deb [signed-by=${archive.keyring}] ${archive.mirror} ${suite} main\n`;
    writeFileSync(own('sources.list'), line(SUITE) + line(`${SUITE}-backports`));
  }

  static async open(workshop: Workshop, architecture: Architecture, archive?: Archive): Promise<Apt> {
    const apt = new Apt(workshop, architecture, archive);
    await workshop.runAloud('apt-get', [...apt.options, 'update']);
    return apt;
  }

  /** The packages at their newest, and all that they depend on, each as `name=version`. */
  async withDependencies(packages: readonly string[]): Promise<string[]> {
    const how = ['--simulate', '--no-install-recommends', '--target-release', `${SUITE}-backports`];
    const plan = await this.workshop.run('apt-get', [...this.options, 'install', ...how, ...packages]);
    return Array.from(plan.matchAll(/^Inst (\S+) \((\S+)/gm), ([, name, version]) => `${name}=${version}`);
  }

  /** Returns their files, which apt-get has checked against the signed lists. */
  async fetch(packages: readonly string[]): Promise<string[]> {
    const folder = this.workshop.newFolder();
    await this.workshop.runAloud('apt-get', [...this.options, 'download', ...packages], folder);
    return readdirSync(folder).map((name) => join(folder, name));
  }
}

/** Debian's archive as this system reaches it, and the keys that its lists must be signed with. */
export async function debianArchive(workshop: Workshop, own: Architecture, mirror?: string): Promise<Archive> {
  return { mirror: mirror ?? (await systemMirror(workshop)), keyring: await keyring(workshop, own) };
}

async function systemMirror(workshop: Workshop): Promise<string> {
  const query = ['indextargets', '--no-release-info', '--format', '$(REPO_URI)', 'Component: main'];
  const sources = (await workshop.run('apt-get', query)).split('\n');
  const mirror = sources.find((uri) => /^[^/]+\/\/.*\/debian\/$|^mirror\+file:.*\/debian\.list\/$/.test(uri));
  if (mirror !== undefined) return mirror.slice(0, -1);
  throw new BurnishError(
    "none of this system's package sources is Debian's: give a mirror of Debian with --mirror URL",
  );
}

/** Debian's derivatives have it as a package, which their own keys vouch for. */
async function keyring(workshop: Workshop, own: Architecture): Promise<string> {
  if (existsSync(KEYRING)) return KEYRING;
  const folder = workshop.newFolder();
  await workshop.unpack(await (await Apt.open(workshop, own)).fetch(['debian-archive-keyring']), folder);
  return join(folder, KEYRING);
}
