//! Rows as Parquet, one row group in memory at a time.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use parquet::basic::{Compression, ZstdLevel};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, Int32Type};
use parquet::errors::{ParquetError, Result as Written};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use super::filter::Exporter;
use super::{Column, Rows};
use crate::table::Verdict;
use crate::util::progress::Progress;
use crate::{Error, Result};

const MAX_GROUP_ROWS: u64 = 1 << 20;

type Out<'a> = &'a mut (dyn Write + Send);

pub(super) fn write(
    exporter: &Exporter,
    out: Out,
    name: &Path,
    progress: &dyn Progress,
) -> Result<u64> {
    let failed = |error| match error {
        ParquetError::External(cause) => match cause.downcast::<io::Error>() {
            Ok(cause) => Error::io(name)(*cause),
            Err(cause) => Error::io(name)(io::Error::other(cause)),
        },
        error => Error::io(name)(io::Error::other(error)),
    };
    let columns = &exporter.export.columns[..];
    let mut file = open(exporter, out).map_err(failed)?;
    let group_rows = (exporter.memory / 8 / exporter.row_bytes).min(MAX_GROUP_ROWS) as usize;
    let mut group = Vec::new();
    let mut held = 0;
    let count = exporter.read(progress, &|rows| Ok(rows.clone()), |rows: Rows| {
        held += rows.len();
        group.push(rows);
        if held >= group_rows {
            write_group(&mut file, &std::mem::take(&mut group), columns).map_err(failed)?;
            held = 0;
        }
        Ok(())
    })?;
    if held > 0 {
        write_group(&mut file, &group, columns).map_err(failed)?;
    }
    file.close().map_err(failed)?;
    Ok(count)
}

fn open<'a>(exporter: &Exporter, out: Out<'a>) -> Written<SerializedFileWriter<Out<'a>>> {
    const VERDICT: &str = "required binary value (STRING); optional int32 depth;";
    let list = |name: &str, element: &str| {
        format!("required group {name} (LIST) {{ repeated group list {{ {element} }} }}")
    };
    let field = |column: &Column| match column {
        Column::Best => list("best", "required binary element (STRING);"),
        Column::Moves => list(
            "moves",
            &format!("required group element {{ required binary move (STRING); {VERDICT} }}"),
        ),
        count => format!("required int32 {};", count.name()),
    };
    let further: String = exporter.export.columns.iter().map(field).collect();
    let schema =
        format!("message rows {{ required binary position (STRING); {VERDICT} {further} }}");
    let info = KeyValue::new("kalmar".to_owned(), exporter.table.info().to_string());
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(1)?))
        .set_column_dictionary_enabled("position".into(), false)
        .set_key_value_metadata(Some(vec![info]));
    let schema = Arc::new(parse_message_type(&schema)?);
    SerializedFileWriter::new(out, schema, Arc::new(properties.build()))
}

fn write_group(
    file: &mut SerializedFileWriter<Out>,
    rows: &[Rows],
    columns: &[Column],
) -> Written<()> {
    let mut group = RowGroup { writer: file.next_row_group()?, rows };
    group.leaf::<ByteArrayType>(&|rows| Leaf::required(lines(rows.notation())))?;
    group.leaf::<ByteArrayType>(&|rows| {
        Leaf::required(rows.verdicts().iter().map(|it| it.value.name().into()).collect())
    })?;
    group.leaf::<Int32Type>(&|rows| {
        let depths = rows.verdicts().iter().map(|verdict| verdict.depth);
        Leaf {
            values: depths.clone().flatten().map(|depth| depth as i32).collect(),
            definition: Some(depths.map(|depth| depth.is_some().into()).collect()),
            repetition: None,
        }
    })?;
    for &column in columns {
        if !column.lists_moves() {
            let counts = |rows: &Rows| rows.counts(column).iter().map(|&it| it as i32).collect();
            group.leaf::<Int32Type>(&|rows| Leaf::required(counts(rows)))?;
            continue;
        }
        let name = |name: &str, _| Some(name.into());
        group.leaf::<ByteArrayType>(&|rows| Leaf::listed(rows, column, 1, name))?;
        if column == Column::Moves {
            let value = |_: &str, it: Verdict| Some(it.value.name().into());
            let depth = |_: &str, it: Verdict| it.depth.map(|depth| depth as i32);
            group.leaf::<ByteArrayType>(&|rows| Leaf::listed(rows, column, 1, value))?;
            group.leaf::<Int32Type>(&|rows| Leaf::listed(rows, column, 2, depth))?;
        }
    }
    group.writer.close().map(drop)
}

/// The lines of a text, which share its bytes.
fn lines(text: String) -> Vec<ByteArray> {
    let lengths = Vec::from_iter(text.lines().map(str::len));
    let all = ByteArray::from(text.into_bytes());
    let mut start = 0;
    let line = |length| {
        let line = all.slice(start, length);
        start += length + 1;
        line
    };
    lengths.into_iter().map(line).collect()
}

struct RowGroup<'a, 'out> {
    writer: SerializedRowGroupWriter<'a, Out<'out>>,
    rows: &'a [Rows],
}

impl RowGroup<'_, '_> {
    /// Writes the next leaf of the schema.
    fn leaf<D: DataType>(&mut self, leaf: &dyn Fn(&Rows) -> Leaf<D::T>) -> Written<()> {
        let mut column = self.writer.next_column()?.expect("the schema has every leaf");
        for Leaf { values, definition, repetition } in self.rows.iter().map(leaf) {
            column.typed::<D>().write_batch(
                &values,
                definition.as_deref(),
                repetition.as_deref(),
            )?;
        }
        column.close()
    }
}

/// The values of one leaf of the schema, with Parquet's levels for nulls and lists.
struct Leaf<T> {
    values: Vec<T>,
    definition: Option<Vec<i16>>,
    repetition: Option<Vec<i16>>,
}

impl<T> Leaf<T> {
    fn required(values: Vec<T>) -> Leaf<T> {
        Leaf { values, definition: None, repetition: None }
    }

    /// One field of each listed move. The definition level is 0 for an empty list, 1 for a null,
    /// and `present` for a value.
    fn listed(
        rows: &Rows,
        column: Column,
        present: i16,
        field: impl Fn(&str, Verdict) -> Option<T>,
    ) -> Leaf<T> {
        let mut values = Vec::new();
        let mut levels: Vec<(i16, i16)> = Vec::new();
        for mut moves in (0..rows.len()).map(|row| rows.moves(column, row).peekable()) {
            levels.extend(moves.peek().is_none().then_some((0, 0)));
            for (i, value) in moves.map(|(name, verdict)| field(name, verdict)).enumerate() {
                levels.push((if value.is_some() { present } else { 1 }, (i > 0).into()));
                values.extend(value);
            }
        }
        let (definition, repetition) = levels.into_iter().unzip();
        Leaf { values, definition: Some(definition), repetition: Some(repetition) }
    }
}
