// What survives a reload. Tests go to localStorage, which writes at once; a model is too big for it.

export const loadState = () => JSON.parse(localStorage.getItem("pyfluency")) ?? { tests: [], open: null };
export const saveState = (state) => localStorage.setItem("pyfluency", JSON.stringify(state));
export const loadBeat = () => JSON.parse(localStorage.getItem("pyfluency-clock"));
export const saveBeat = (beat) => localStorage.setItem("pyfluency-clock", JSON.stringify(beat));
export const loadModel = () => inDatabase((files) => files.get("model"));
export const saveModel = (bytes) => inDatabase((files) => files.put(bytes, "model"));

function inDatabase(action) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("pyfluency");
    opening.onerror = () => reject(opening.error);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite");
      const request = action(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    };
  });
}
