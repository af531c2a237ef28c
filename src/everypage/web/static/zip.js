// Packs several files as one ZIP, uncompressed. The same files always give the same bytes.
const UTF8_NAMES = 0x800;
const VERSION = 20;
const FIRST_DAY = 0x21; // 1 January 1980
const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

function crc32(bytes) {
  let crc = ~0;
  for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

const short = (...values) => values.flatMap((value) => [value & 255, (value >>> 8) & 255]);
const long = (...values) => values.flatMap((value) => short(value, value >>> 16));

export async function zipped(files) {
  const [parts, directory] = [[], []];
  let offset = 0;
  for (const file of files.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const name = new TextEncoder().encode(`./${file.name}`);
    const crc = crc32(new Uint8Array(await file.arrayBuffer()));
    const facts = [...short(VERSION, UTF8_NAMES, 0, 0, FIRST_DAY), ...long(crc, file.size, file.size), ...short(name.length, 0)];
    const head = Uint8Array.of(...long(0x04034b50), ...facts, ...name);
    directory.push(Uint8Array.of(...long(0x02014b50), ...short(VERSION), ...facts, ...short(0, 0, 0), ...long(0, offset), ...name));
    parts.push(head, file);
    offset += head.length + file.size;
  }
  const size = new Blob(directory).size;
  const end = Uint8Array.of(...long(0x06054b50), ...short(0, 0, files.length, files.length), ...long(size, offset), ...short(0));
  return new Blob([...parts, ...directory, end]);
}
