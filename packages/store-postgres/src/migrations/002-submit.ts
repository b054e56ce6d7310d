export const submit = "";
