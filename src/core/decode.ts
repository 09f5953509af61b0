/** Text from a file that a person wrote for Steward, however Windows saved it. Line ends become "\n". */
export function decodeSettings(bytes: Uint8Array): string {
  const utf16 =
    bytes[0] === 0xff || bytes[1] === 0 ? ["utf-16le"] : bytes[0] === 0xfe || bytes[0] === 0 ? ["utf-16be"] : [];
  for (const encoding of [...utf16, "utf-8", "gb18030"]) {
    try {
      const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
      // Windows-1252 often passes for GB18030, as rare characters glued to Latin letters.
      if (encoding === "gb18030" && !/[\u3000-\u9fff\uff00-\uffef]{2}/.test(text)) break;
      return text.replace(/\r\n?/g, "\n");
    } catch {
      // Not this encoding; try the next.
    }
  }
  return new TextDecoder("windows-1252").decode(bytes).replace(/\r\n?/g, "\n");
}
