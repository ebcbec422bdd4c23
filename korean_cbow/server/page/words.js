// Everything the page says, in both languages.

const WORDS = {
  tagline: ["한국어 문장 분류기", "Korean sentence classifier"],
  sentenceTitle: ["문장 분류하기", "Try a sentence"],
  hint: ["문장을 입력하면 바로 결과가 나옵니다.", "The result appears as you type."],
  noEvidence: ["모델이 아는 표현이 없어 라벨을 붙이지 않았습니다.", "No label: the model knows nothing in this text."],
  noLabel: ["기준을 넘는 라벨이 없습니다. 가장 가까운 라벨은 다음과 같습니다.", "No label is likely enough. The closest is:"],
  evidence: ["판단 근거", "Evidence"],
  toward: ["{0} 쪽", "toward {0}"],
  against: ["{0} 아님", "against {0}"],
  neighbours: ["가장 비슷한 학습 문장", "Nearest training sentences"],
  fileTitle: ["파일에 라벨 붙이기", "Label a file"],
  drop: ["파일을 끌어다 놓거나 눌러서 선택하세요", "Drop a file here, or click to choose one"],
  formats: ["CSV, TSV, xlsx, JSON Lines, Parquet, 텍스트", "CSV, TSV, xlsx, JSON Lines, Parquet, text"],
  working: ["{0} 처리 중…", "Labelling {0}…"],
  done: ["{0}: {1}개 행을 처리했습니다.", "Labelled {0}. Rows: {1}."],
  oneFile: ["파일은 한 번에 하나씩 올려 주세요.", "Drop one file at a time."],
  chooseColumn: ["분류할 문장이 어느 열에 있나요?", "Which column holds the text?"],
  download: ["결과 내려받기", "Download the result"],
  options: ["옵션", "Options"],
  textColumn: ["문장 열 (이름 또는 번호)", "Text column (name or number)"],
  sheet: ["시트 (이름 또는 번호)", "Sheet (name or number)"],
  encoding: ["인코딩", "Encoding"],
  minProbability: ["최소 확률", "Minimum probability"],
  format: ["저장 형식", "Save as"],
  sameFormat: ["올린 파일과 같게", "Same as the upload"],
  again: ["다시 처리하기", "Label it again"],
  labels: ["라벨: {0}", "Labels: {0}"],
  refused: ["처리하지 못했습니다.", "That did not work."],
  tooLarge: ["너무 커서 처리할 수 없습니다.", "That is too large."],
  offline: ["서버에 연결할 수 없습니다. 서버가 실행 중인지 확인하세요.", "The server cannot be reached. Is it still running?"],
};

// An element remembers what it says, so that a change of language can say it again.
export function say(element, key, ...values) {
  element.dataset.words = key;
  element.dataset.values = JSON.stringify(values);
  const words = WORDS[key]?.[document.documentElement.lang === "ko" ? 0 : 1] ?? "";
  element.textContent = words.replace(/\{(\d)\}/g, (_, at) => values[at]);
  return element;
}

export function setLanguage(language) {
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-words]")) {
    say(element, element.dataset.words, ...JSON.parse(element.dataset.values ?? "[]"));
  }
  for (const button of document.querySelectorAll("[data-language]")) {
    button.setAttribute("aria-pressed", button.dataset.language === language);
  }
}
