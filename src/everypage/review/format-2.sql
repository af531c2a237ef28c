-- Where this is 1, the document's attachments, readings, events' details, tasks' messages and
-- pictures are each a 12-byte nonce followed by AES-GCM ciphertext.
ALTER TABLE documents ADD COLUMN locked INTEGER NOT NULL DEFAULT 0;
