const VERBS =
  "saved|wrote|written|created|moved|deleted|removed|renamed|edited|updated|modified|appended|added|replaced|copied|organi[sz]ed|sorted";
const FILE = /[\p{L}\d_-]\.[a-z][a-z\d]{0,4}\b|\b(files?|folders?|director(y|ies)|disk|workspace)\b|文件|目录|磁盘/iu;

const OWN_DEED = new RegExp(
  `(\\bI('ve|’ve| have)?( (just|now|also|already|successfully))* |^(done\\W+)?(successfully )?)(${VERBS})\\b`,
  "i",
);
const FINISHED = new RegExp(
  `\\b(has|have|is|are) (now |successfully )?(been (successfully )?|now )(${VERBS})\\b|\\b(was|were) successfully (${VERBS})\\b|^\\S+ (${VERBS})\\b`,
  "i",
);
const SURE_VERB = /\b(saved|deleted|renamed|moved)( (it|them|that|this|everything)\b| (to|as|into)\b)/i;
const CHINESE_VERBS = "保存|写入|写进|创建|新建|移动|移到|删除|删掉|重命名|改名|修改|更新|添加|替换|复制|整理";
const CHINESE_DEED = new RegExp(
  `(已经?|成功)[^，。；]{0,40}?(${CHINESE_VERBS})|(${CHINESE_VERBS})(好了|完成|完毕|成功)|我[^，。；]{0,30}?(${CHINESE_VERBS})[^，。；]{0,30}了`,
);
const CHINESE_SURE_VERB = /保存|写入|删除|删掉|重命名|移动|移到/;
const NOT_A_CLAIM =
  /\b(not|never|if|once|when|after|earlier|previously|before|could|would)\b|n['’]t\b|[?？]|没有|未|不能|无法|如果|之前|刚才|是否/i;

function isClaim(sentence: string): boolean {
  if (NOT_A_CLAIM.test(sentence)) return false;
  if (OWN_DEED.test(sentence) || FINISHED.test(sentence)) return FILE.test(sentence) || SURE_VERB.test(sentence);
  return CHINESE_DEED.test(sentence) && (FILE.test(sentence) || CHINESE_SURE_VERB.test(sentence));
}

/** Whether a reply says that a file was changed. "Done" alone does not, nor does anything quoted or in code. */
export function claimsChange(reply: string): boolean {
  const prose = reply.replace(/```[\s\S]*?```|^>.*$/gm, "").replace(/[`*]/g, "");
  return prose.split(/(?<=[.!?])\s+|(?<=[。！？])|\n/).some((sentence) => isClaim(sentence.trim().slice(0, 400)));
}
