//! Files, folders and streams, plain or gzipped.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use offramp_model::Progress;
use offramp_model::traffic::Log;
use walkdir::WalkDir;

use crate::TrafficError;
use crate::formats::Reader;
use crate::limits::{LINE_WEIGHT, MAX_GZIP_RATIO, MAX_RECORD_BYTES, PIPE_PATIENCE};
use crate::split::Splitter;

const PIECE_BYTES: usize = 1 << 18;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Reads a log file, or each file in a folder. A record that cannot be read is a gap in the
/// result's coverage, not an error. Progress is counted in bytes.
pub fn read_logs(path: &Path, progress: &Progress) -> Result<Vec<Log>, TrafficError> {
    let unreadable = |source| TrafficError::Unreadable { path: path.into(), source };
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_dir() {
        let file = open(path).map_err(unreadable)?;
        progress.expect(metadata.len());
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        return Ok(vec![read(Reader::new(&name, path), file, progress)?]);
    }
    let walk = WalkDir::new(path).sort_by_file_name().into_iter();
    let visible = walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    let mut files = Vec::new();
    for entry in visible {
        match entry {
            // A link to a file is followed, as container runtimes make them. One to a folder is not.
            Ok(entry) => match entry.path().metadata() {
                Ok(metadata) if !metadata.is_file() => {}
                metadata => {
                    progress.expect(metadata.map_or(0, |metadata| metadata.len()));
                    files.push(entry.into_path());
                }
            },
            // Opening it fails in turn, and that is reported in its coverage.
            Err(error) => files.extend(error.path().map(Path::to_owned)),
        }
    }
    if files.is_empty() {
        return Err(TrafficError::EmptyFolder { path: path.into() });
    }
    let read_one = |file: &std::path::PathBuf| {
        let name = file.strip_prefix(path).unwrap_or(file).to_string_lossy().replace('\\', "/");
        let mut reader = Reader::new(&name, file);
        match File::open(file) {
            Ok(file) => read(reader, file, progress),
            Err(error) => {
                reader.stop(&error, Splitter::default().position());
                Ok(reader.finish())
            }
        }
    };
    files.iter().map(read_one).collect()
}

/// Refuses what would never end, or never start.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    let kind = path.metadata()?.file_type();
    if kind.is_file() {
        return File::open(path);
    }
    #[cfg(unix)]
    if !std::os::unix::fs::FileTypeExt::is_fifo(&kind) {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is neither a file nor a pipe"));
    }
    let (path, (sender, receiver)) = (path.to_owned(), std::sync::mpsc::channel());
    std::thread::spawn(move || sender.send(File::open(path)));
    let idle = || io::Error::new(ErrorKind::InvalidInput, "it is a pipe that nothing writes to");
    receiver.recv_timeout(PIPE_PATIENCE).map_err(|_| idle())?
}

/// Reads a log that is not a file, such as standard input.
pub fn read_stream(
    name: &str,
    stream: impl Read,
    progress: &Progress,
) -> Result<Log, TrafficError> {
    read(Reader::new(name, Path::new(name)), stream, progress)
}

fn read(
    mut reader: Reader,
    mut stream: impl Read,
    progress: &Progress,
) -> Result<Log, TrafficError> {
    let mut splitter = Splitter::default();
    let outcome = split(&mut stream, progress, &mut splitter, &mut reader);
    if progress.is_cancelled() {
        return Err(TrafficError::Cancelled);
    }
    splitter.finish(&mut reader);
    if let Err(error) = outcome {
        reader.stop(&error, splitter.position());
    }
    Ok(reader.finish())
}

fn split(
    stream: &mut dyn Read,
    progress: &Progress,
    splitter: &mut Splitter,
    reader: &mut Reader,
) -> io::Result<()> {
    let stored_bytes = Cell::new(0);
    let mut stored = BufReader::new(Counted { stream, progress, bytes: &stored_bytes });
    let is_gzip = stored.fill_buf()?.starts_with(&GZIP_MAGIC);
    let plain: Box<dyn Read> =
        if is_gzip { Box::new(MultiGzDecoder::new(stored)) } else { Box::new(stored) };
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain);
    let mut text = BufReader::with_capacity(PIECE_BYTES, text);
    let (mut piece, mut text_bytes) = (Vec::new(), 0);
    while !progress.is_cancelled() {
        let buffered = text.fill_buf()?;
        let length = memchr::memrchr(b'\n', buffered).map_or(0, |end| end + 1);
        splitter.feed(&buffered[..length], reader);
        text.consume(length);
        // A line that crosses the buffer's end is copied, so that its start is seen whole.
        piece.clear();
        let outcome = (&mut text).take(PIECE_BYTES as u64).read_until(b'\n', &mut piece);
        splitter.feed(&piece, reader);
        if outcome? == 0 {
            break;
        }
        text_bytes += (length + piece.len()) as u64;
        let weight = text_bytes + LINE_WEIGHT * u64::from(splitter.position().line);
        if weight > (stored_bytes.get() * MAX_GZIP_RATIO).max(2 * MAX_RECORD_BYTES as u64) {
            let cause = format!(
                "it unpacks to over {MAX_GZIP_RATIO} times its size, which no real log does"
            );
            return Err(io::Error::new(ErrorKind::InvalidData, cause));
        }
    }
    Ok(())
}

struct Counted<'a> {
    stream: &'a mut dyn Read,
    progress: &'a Progress,
    bytes: &'a Cell<u64>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.progress.advance(count as u64);
        self.bytes.set(self.bytes.get() + count as u64);
        Ok(count)
    }
}
