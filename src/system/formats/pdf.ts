import { extractText, getDocumentProxy } from "unpdf";
import { StewardError } from "../../core/errors.ts";

export async function pdfText(bytes: Buffer): Promise<string> {
  // At any other verbosity the library prints warnings to stdout.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    const { text: pages } = await extractText(pdf);
    if (!pages.some((page) => page.trim()))
      throw new StewardError("tool", "it holds no text. It is probably a scan, which needs OCR first.");
    return pages.map((page, index) => (pages.length > 1 ? `[Page ${index + 1}]\n${page}` : page)).join("\n\n");
  } finally {
    await pdf.loadingTask.destroy();
  }
}
